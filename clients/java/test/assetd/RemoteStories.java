package assetd;

import static assetd.Stage.await;
import static assetd.Stage.expect;
import static assetd.Stage.expectFailure;
import static assetd.Stage.hardness;

import java.util.List;
import java.util.Map;

/** The mapped reader, with something between it and the daemon that changes what they say. */
final class RemoteStories {
    private RemoteStories() {
    }

    static void aPathThatIsOfNoUseGivesAPrivateCopy(Stage stage) {
        stage.ask("export", "other");
        // Together they take more than one SNAPSHOT.READ.
        for (int i = 0; i < 15; i++) {
            stage.ask("write", "base/Server/Sounds/Long" + i + ".json", Map.of("Text", "x".repeat(300_000)));
        }
        int hardness = 3;
        for (String path : List.of("missing", "pipe", "other", "base")) {
            stage.edit("Stone", ++hardness);
            stage.ask("show_path", path);
            try (MappedReader reader = MappedReader.connect(stage.options())) {
                Snapshot copy = await(reader.sync());
                expect(List.of(false, hardness), List.of(copy.isShared(), hardness(copy.get("Block:Granite"))));
                expect(300_000, copy.get("Sound:Long9").get("Text").asString("").length());
                stage.edit("Stone", ++hardness);
                expect(hardness, hardness(await(reader.sync()).get("Block:Granite")));
            }
        }
    }

    static void aDamagedDeltaIsRefusedAndTheOldSnapshotStays(Stage stage) {
        MappedReader reader = MappedReader.connect(stage.options());
        await(reader.sync());
        stage.ask("replace", "\"Hardness\":5", "\"Hardness\":6");
        stage.edit("Stone", 5);
        expect("DAMAGED the daemon's delta is damaged: its checksum is wrong",
                stage.awaitError(AssetdException.DAMAGED).getMessage());
        Stage.awaitState(reader::onConnection, false);
        expect(3, hardness(reader.snapshot().get("Block:Stone")));
    }

    static void aDaemonWithoutTheCommandsIsNamedAsSuch(Stage stage) {
        stage.ask("replace", "SNAPSHOT.FOLLOW", "SNAPSHOT.FALLOW");
        expectFailure(AssetdException.UNSUPPORTED, MappedReader.connect(stage.options()).sync());
    }
}
