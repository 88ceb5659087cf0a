#include "codecs/game/role/members.h"

#include "codecs/game/reader.h"

#define ROLE "Generic Abstract"

static const struct role_member members[] = {
    { "Appearance", "ModelAsset", ROLE " Appearance", .is_telling = true },
    { "Armor", "Item", ROLE, .is_telling = true },
    { "Attack", "RootInteraction", "Attack", .is_telling = true },
    { "AttitudeGroup", "AttitudeGroup", ROLE, .is_telling = true },
    { "AttractiveItemSet", "Item", .is_telling = true },
    { "BeaconSpawn", "BeaconNPCSpawn", .types = "TriggerSpawnBeacon" },
    { "Block", "Item", .types = "SetBlockToPlace" },
    { "BlockSet", "BlockSet", "BlockChange BlockType InsideBlock StandingOnBlock",
      .is_telling = true },
    { "BlockSets", "BlockSet", .types = "ResetBlockSensors" },
    { "Blocks", "BlockSet", .types = "Block SearchRay" },
    { "DeathInteraction", "RootInteraction", ROLE, .is_telling = true },
    { "DeathParticles", "ParticleSystem", .is_telling = true },
    { "DisableDamageGroups", "NPCGroup", ROLE, .is_telling = true },
    { "DropList", "ItemDropList", ROLE " DropItem", .is_telling = true },
    { "EntityEffect", "EntityEffect", "ApplyEntityEffect", .is_telling = true },
    { "ExcludeGroups", "NPCGroup", "Count NPCGroup", .is_telling = true },
    { "FenceBlockSet", "BlockSet", "Walk", .is_telling = true },
    { "Flock", "FlockAsset", .types = "Spawn" },
    { "FlockAllowedNPC", ROLE_STORE, ROLE, .is_telling = true },
    { "FlockArray", ROLE_STORE, .is_telling = true },
    { "FlockSpawnTypes", ROLE_STORE, ROLE, .is_telling = true },
    { "HarvestDropList", "ItemDropList", .is_telling = true },
    { "Hint", TRANSLATION_STORE, "SetInteractable", .is_unchecked = true },
    { "HotbarItems", "Item", ROLE, .is_telling = true },
    { "IncludeGroups", "NPCGroup", "Count NPCGroup", .is_telling = true },
    { "Item", "Item", .types = "DropItem Inventory" },
    { "ItemAttitudeGroup", "ItemAttitudeGroup", ROLE, .is_telling = true },
    { "Items", "Item", "DroppedItem Inventory ItemInHand", .is_unchecked = true },
    { "Kind", ROLE_STORE, "Spawn", .is_unchecked = true },
    { "LovedItems", "Item", .is_telling = true },
    { "NPCGroup", "NPCGroup", .types = "EntityEvent" },
    { "NameTranslationKey", TRANSLATION_STORE, ROLE, .is_telling = true, .is_unchecked = true },
    { "Objective", "ObjectiveAsset", .types = "StartObjective" },
    { "OffHandItems", "Item", ROLE, .is_telling = true },
    { "OpaqueBlockSet", "BlockSet", ROLE, .is_telling = true },
    { "ParticleSystem", "ParticleSystem", "SpawnParticles", .is_telling = true,
      .is_unchecked = true },
    { "PossibleInventoryItems", "ItemDropList", ROLE, .is_telling = true },
    { "ProduceItem", "ItemDropList", .is_telling = true },
    { "RelativeTo", "EntityStatType", .types = "Stat" },
    { "Role", ROLE_STORE, .types = "Role" },
    { "Sequence", "RootInteraction", .types = "Combat" },
    { "Shop", "BarterShopAsset", .types = "OpenBarterShop" },
    { "Shop", "ShopAsset", .types = "OpenShop" },
    { "SoundEventId", "SoundEvent", "PlaySound", .is_telling = true },
    { "SpawnMarker", "SpawnMarker", .types = "TriggerSpawners" },
    { "Stat", "EntityStatType", .types = "SetStat Stat" },
    { "TameRoleChange", ROLE_STORE, .is_telling = true },
    { "TargetGroups", "NPCGroup", "Beacon", .is_telling = true },
    { "Weapons", "Item", .is_telling = true },
};

const struct role_member *role_member_find(struct text type, struct text name, bool *is_guess)
{
    for (const struct role_member *row = members; name.length && row < members + COUNT_OF(members);
         row++) {
        if (row->name[0] != name.data[0] || !text_equal(text_of(row->name), name))
            continue;
        *is_guess = !is_among(type, row->types);
        if (!*is_guess || row->is_telling)
            return row;
    }
    return NULL;
}
