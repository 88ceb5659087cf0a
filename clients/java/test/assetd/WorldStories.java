package assetd;

import static assetd.Stage.await;
import static assetd.Stage.expect;
import static assetd.Stage.expectFailure;
import static assetd.Stage.fetchHardness;
import static assetd.Stage.hardness;
import static assetd.Stage.json;

import java.util.List;
import java.util.Optional;

/** Scenes, worlds and references, in the example game. */
final class WorldStories {
    private WorldStories() {
    }

    static void entitiesAreMadeChangedAndQueried(Stage stage) {
        World world = stage.connect().world("main");
        long village = await(world.load("Scene:Village"));
        long well = await(world.instantiate("Scene:Well", 4, 0, 2));
        expect(Json.of(List.of(village, well)), await(world.info()).get("roots"));
        expect(2.0, await(world.component(well, "Transform").get(".position[2]")).asDouble(0));

        long lamp = await(world.spawn(json("{'name': 'Lamp', 'components': {'Transform': {}}}")));
        world.addComponent(lamp, "PointLight", json("{'radius': 6}"));
        world.reparent(lamp, well);
        world.move(lamp, 1, 2, 3);
        world.component(lamp, "PointLight").set(".radius", 7);
        Json entity = await(world.entity(lamp));
        expect(well, entity.get("parent").asLong(0));
        expect(3, entity.get("components").get("Transform").get("position").get(2).asInt(0));
        expect(7, entity.get("components").get("PointLight").get("radius").asInt(0));
        expect(List.of(lamp), await(world.query("PointLight", "NAMED", "Lamp")));
        world.setEnabled(lamp, false);
        expect(List.of(), await(world.query("PointLight", "NAMED", "Lamp")));
        expect(true, await(world.removeComponent(lamp, "PointLight")));
        expect(1L, await(world.despawn(lamp)));
        expectFailure("GONE", world.component(lamp, "Transform").get("."));
        expect(true, await(world.drop()));
        expect(Json.NULL, await(world.info()));
    }

    static void referencesAndSavesReachOwnLookups(Stage stage) {
        Assetd assets = stage.connect();
        fetchHardness(assets, "Block:Granite");
        Reference stone = assets.reference("asset:Block:Stone");
        Reference copy = await(stone.copy("."));
        await(stone.set(".Hardness", 9));
        expect(9, hardness(assets.get("Block:Granite")));
        expect(3, hardness(await(copy.get("."))));
        expect("number", await(copy.kind(".Hardness")).get("kind").asString(""));
        await(copy.release());
        expectFailure("GONE", copy.get("."));

        expect(Optional.empty(), await(assets.fetch("Scene:Saved")));
        assets.packs().create("saves");
        assets.world("main").load("Scene:Well");
        await(assets.world("main").save("saves", "Scene:Saved"));
        expect(true, assets.get("Scene:Saved").has("scene"));
        expect("failed", failedPreload(assets).get("state").asString(""));
    }

    private static Json failedPreload(Assetd assets) {
        Batch nothing = assets.media().preload("Scene:Nothing");
        return await(nothing.loaded().exceptionally(refusal -> nothing.info()));
    }
}
