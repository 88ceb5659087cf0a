# The hytale profile: the stores of a Hytale server, and what their fields refer to.
# It is unofficial, and was not compared with a running game. Its indexes are not the game's.
# The stores are those of server 2026.02 and seven later ones; the field rules are of 2026.02.
#
# `profile: hytale` in assetd.yaml starts from this file, and `stores` there extends it.

base_pack: "Hytale:Hytale"
provided_packs: ["Hytale:*"]
strict_json: true
game_checks: true
patch_rules: mods
file_aliases: {"@2x.png": .png}
ignored_folders: [Imports, Instances, Languages, NPC/Roles, Prefabs, World]

stores:
  AmbienceFX:
    path: Audio/AmbienceFX
    indexed: true
    builtin: {Empty: {}}
    placeholder: {}
    loads_after: [Weather, Environment, FluidFX, SoundEvent, BlockSoundSet, TagPattern,
                  AudioCategory, ReverbEffect, EqualizerEffect, MusicContainer, PhysicalMaterial,
                  AudioState]
    fields:
      AmbientBed.Track: {file: true, extension: .ogg, under: [Sounds]}
      AudioCategory: {ref: AudioCategory, missing: error}
      BlockedAmbienceFxIds[]: {ref: AmbienceFX, missing: warn}
      Conditions.Altitude.Max: {inherit: false}
      Conditions.Altitude.Min: {inherit: false}
      Conditions.DayTime.Max: {inherit: false}
      Conditions.DayTime.Min: {inherit: false}
      Conditions.EnvironmentIds[]: {ref: Environment, missing: error}
      Conditions.EnvironmentTagPattern: {contains: TagPattern, missing: error}
      Conditions.FluidFXIds[]: {ref: FluidFX, missing: error}
      Conditions.GlobalLightLevel.Max: {inherit: false}
      Conditions.GlobalLightLevel.Min: {inherit: false}
      Conditions.RoofMaterialTagPattern: {contains: TagPattern, missing: error}
      Conditions.SunLightLevel.Max: {inherit: false}
      Conditions.SunLightLevel.Min: {inherit: false}
      Conditions.SurroundingBlockSoundSets[].BlockSoundSetId: {ref: BlockSoundSet, missing: error}
      Conditions.TorchLightLevel.Max: {inherit: false}
      Conditions.TorchLightLevel.Min: {inherit: false}
      Conditions.Walls.Max: {inherit: false}
      Conditions.Walls.Min: {inherit: false}
      Conditions.WeatherIds[]: {ref: Weather, missing: error}
      Conditions.WeatherTagPattern: {contains: TagPattern, missing: error}
      Music.Tracks[]: {file: true, extension: .ogg, under: [Music]}
      SoundEffect.EqualizerEffectId: {ref: EqualizerEffect, missing: error}
      SoundEffect.ReverbEffectId: {ref: ReverbEffect, missing: error}
      Sounds[].BlockSoundSetId: {ref: BlockSoundSet, missing: error}
      Sounds[].SoundEventId: {ref: SoundEvent, missing: error}

  AssignmentsAsset:
    path: HytaleGenerator/Assignments

  AttitudeGroup:
    path: NPC/Attitude/Roles
    indexed: true
    placeholder: {}
    loads_after: [NPCGroup]
    fields:
      Groups: {inherit: false}

  AudioCategory:
    path: Audio/AudioCategories
    indexed: true
    builtin: {EMPTY: {}}
    placeholder: {}
    loads_after: [AudioState]

  AudioState:
    path: Audio/AudioStates
    indexed: true
    placeholder: {}

  BalanceAsset:
    path: NPC/Balancing
    loads_after: [Condition, CombatActionOption]
    fields:
      EntityEffect: {contains: EntityEffect, missing: error}
      <CombatActionEvaluator>.CombatActionEvaluator.ActionSets: {merge: replace, inherit: false}
      <CombatActionEvaluator>.CombatActionEvaluator.ActionSets.*.BasicAttacks.InteractionVars: {merge: replace}
      <CombatActionEvaluator>.CombatActionEvaluator.ActionSets.*.BasicAttacks.InteractionVars.*: {contains: RootInteraction, missing: error}
      <CombatActionEvaluator>.CombatActionEvaluator.AvailableActions: {merge: by-key}
      <CombatActionEvaluator>.CombatActionEvaluator.AvailableActions.*: {contains: CombatActionOption, missing: error}
      <CombatActionEvaluator>.CombatActionEvaluator.RunConditions[]: {contains: Condition, missing: error}

  BarterShopAsset:
    path: BarterShops
    loads_after: [Item]
    fields:
      DisplayNameKey: {inherit: false}
      RefreshInterval: {inherit: false}
      RefreshInterval.Days: {inherit: false}
      RestockHour: {inherit: false}
      TradeSlots: {inherit: false}
      Trades: {inherit: false}

  BeaconNPCSpawn:
    path: NPC/Spawn/Beacons
    indexed: true
    placeholder: {}
    loads_after: [Environment, BlockSet, SpawnSuppression, FlockAsset, ModelAsset, ResponseCurve]
    fields:
      Environments[]: {ref: Environment, missing: error}
      Model: {ref: ModelAsset, missing: error}
      NPCs[].Flock: {contains: FlockAsset, missing: error}
      NPCs[].SpawnBlockSet: {ref: BlockSet, missing: error}
      SpawnSuppression: {ref: SpawnSuppression, missing: error}

  BiomeAsset:
    path: HytaleGenerator/Biomes

  BlockBoundingBoxes:
    path: Item/Block/Hitboxes
    indexed: true
    builtin: {Full: {}}
    placeholder: {}

  BlockBreakingDecal:
    path: Item/Block/BreakingDecals
    fields:
      StageTextures: {inherit: false}
      StageTextures[]: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}

  BlockGroup:
    path: Item/Groups
    loads_after: [BlockType, Item]
    fields:
      Blocks: {inherit: false}

  BlockMaskAsset:
    path: HytaleGenerator/MaterialMasks

  BlockMigration:
    path: Item/Block/Migrations
    fields:
      DirectMigrations: {inherit: false}
      NameMigrations: {inherit: false}

  BlockParticleSet:
    path: Item/Block/Particles
    loads_after: [ParticleSystem]
    fields:
      Particles: {merge: replace}
      Particles.*: {ref: ParticleSystem, missing: error}

  BlockSet:
    path: Item/Block/Sets
    indexed: true
    placeholder: {}
    fields:
      ExcludeBlockGroups: {inherit: false}
      ExcludeBlockTypes: {inherit: false}
      ExcludeCategories: {inherit: false}
      ExcludeHitboxTypes: {inherit: false}
      IncludeAll: {inherit: false}
      IncludeBlockGroups: {inherit: false}
      IncludeBlockTypes: {inherit: false}
      IncludeCategories: {inherit: false}
      IncludeHitboxTypes: {inherit: false}

  BlockSoundSet:
    path: Item/Block/Sounds
    indexed: true
    builtin: {EMPTY: {}}
    placeholder: {}
    loads_after: [SoundEvent]
    fields:
      SoundEvents: {merge: replace}
      SoundEvents.*: {ref: SoundEvent, missing: error}

  BlockSpawnerTable:
    path: Item/Block/Spawners
    loads_after: [Item, BlockType]

  BlockType:
    path: Item/Block/Blocks
    indexed: true
    builtin: {Empty: {}, Unknown: {}, Debug_Cube: {}, Debug_Model: {}}
    placeholder: Unknown
    loads_after: [BlockBoundingBoxes, BlockSoundSet, SoundEvent, BlockParticleSet,
                  BlockBreakingDecal, CustomConnectedBlockTemplateAsset, PrefabListAsset,
                  BlockTypeListAsset, RootInteraction, PhysicalMaterial, AmbienceFX]
    fields:
      Aliases: {inherit: false}
      AmbientSoundEventId: {ref: SoundEvent, missing: error}
      Bench.BenchUpgradeCompletedSoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      Bench.BenchUpgradeSoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      Bench.CompletedSoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      Bench.DescriptiveLabel: {inherit: false}
      Bench.FailedSoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      Bench.Id: {inherit: false}
      Bench.LocalCloseSoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      Bench.LocalOpenSoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      Bench<Crafting|DiagramCrafting>.Categories[].Icon: {file: true, extension: .png, under: [Icons/CraftingCategories]}
      Bench<Crafting|DiagramCrafting>.Categories[].ItemCategories[].Diagram: {file: true, extension: .svg, under: [CraftingDiagrams]}
      Bench<Crafting|DiagramCrafting>.Categories[].ItemCategories[].Icon: {file: true, extension: .png, under: [Icons/CraftingCategories]}
      Bench<Crafting|DiagramCrafting|StructuralCrafting>.Categories: {inherit: false}
      Bench<Processing>.AllowNoInputProcessing: {inherit: false}
      Bench<Processing>.EndSoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      Bench<Processing>.ExtraOutput: {inherit: false}
      Bench<Processing>.ExtraOutput.IgnoredFuelSources: {inherit: false}
      Bench<Processing>.ExtraOutput.Outputs: {inherit: false}
      Bench<Processing>.ExtraOutput.PerFuelItemsConsumed: {inherit: false}
      Bench<Processing>.Fuel: {inherit: false}
      Bench<Processing>.FuelDropItemId: {inherit: false}
      Bench<Processing>.Icon: {inherit: false}
      Bench<Processing>.IconId: {inherit: false}
      Bench<Processing>.IconItem: {inherit: false}
      Bench<Processing>.IconName: {inherit: false}
      Bench<Processing>.Input: {inherit: false}
      Bench<Processing>.MaxFuel: {inherit: false}
      Bench<Processing>.OutputSlotsCount: {inherit: false}
      Bench<StructuralCrafting>.AllowBlockGroupCycling: {inherit: false}
      Bench<StructuralCrafting>.AlwaysShowInventoryHints: {inherit: false}
      Bench<StructuralCrafting>.HeaderCategories: {inherit: false}
      BlockBreakingDecalId: {ref: BlockBreakingDecal, missing: error}
      BlockListAssetId: {ref: BlockTypeListAsset, missing: error}
      BlockParticleSetId: {ref: BlockParticleSet, missing: error}
      BlockSoundSetId: {ref: BlockSoundSet, missing: error}
      ConnectedBlockRuleSet<CustomTemplate>.TemplateShapeAssetId: {ref: CustomConnectedBlockTemplateAsset, missing: error, inherit: false}
      ConnectedBlockRuleSet<CustomTemplate>.TemplateShapeBlockPatterns: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Corner_Left: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Corner_Left.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Corner_Left.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Corner_Right: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Corner_Right.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Corner_Right.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Inverted_Corner_Left: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Inverted_Corner_Left.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Inverted_Corner_Left.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Inverted_Corner_Right: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Inverted_Corner_Right.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Inverted_Corner_Right.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.MaterialName: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Straight: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Straight.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Hollow.Straight.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Corner_Left: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Corner_Left.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Corner_Left.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Corner_Right: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Corner_Right.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Corner_Right.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Inverted_Corner_Left: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Inverted_Corner_Left.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Inverted_Corner_Left.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Inverted_Corner_Right: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Inverted_Corner_Right.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Inverted_Corner_Right.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.MaterialName: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Straight: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Straight.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Regular.Straight.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Topper: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Topper.Block: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Topper.State: {inherit: false}
      ConnectedBlockRuleSet<Roof>.Width: {inherit: false}
      ConnectedBlockRuleSet<Roof|Stair>.MaterialName: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Corner_Left: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Corner_Left.Block: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Corner_Left.State: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Corner_Right: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Corner_Right.Block: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Corner_Right.State: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Inverted_Corner_Left: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Inverted_Corner_Left.Block: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Inverted_Corner_Left.State: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Inverted_Corner_Right: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Inverted_Corner_Right.Block: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Inverted_Corner_Right.State: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Straight: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Straight.Block: {inherit: false}
      ConnectedBlockRuleSet<Stair>.Straight.State: {inherit: false}
      CustomModel: {file: true, extension: .blockymodel, under: [Blocks, Items, Resources, NPC, VFX, Consumable]}
      CustomModelAnimation: {file: true, extension: .blockyanim, under: [Blocks, Items, Resources, NPC, VFX, Consumable]}
      CustomModelTexture[].Texture: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Farming.ActiveGrowthModifiers: {inherit: false}
      Farming.ActiveGrowthModifiers[]: {contains: GrowthModifierAsset, missing: error}
      Farming.SoilConfig.Lifetime.Max: {inherit: false}
      Farming.SoilConfig.Lifetime.Min: {inherit: false}
      Farming.SoilConfig.TargetBlock: {ref: BlockType, missing: warn}
      Farming.StageSetAfterHarvest: {inherit: false}
      Farming.Stages: {merge: replace, inherit: false}
      Farming.Stages.*[].SoundEventId: {ref: SoundEvent, missing: error}
      Farming.Stages.*[]<BlockType>.Block: {ref: BlockType, missing: warn}
      Farming.StartingStageSet: {inherit: false}
      Gathering.Breaking: {inherit: false}
      Gathering.Breaking.DropList: {contains: ItemDropList, missing: warn, inherit: false}
      Gathering.Breaking.GatherType: {inherit: false}
      Gathering.Breaking.ItemId: {ref: Item, missing: warn, inherit: false}
      Gathering.Breaking.Quality: {inherit: false}
      Gathering.Breaking.Quantity: {inherit: false}
      Gathering.Harvest: {inherit: false}
      Gathering.Harvest.DropList: {contains: ItemDropList, missing: warn, inherit: false}
      Gathering.Harvest.ItemId: {ref: Item, missing: warn, inherit: false}
      Gathering.Physics: {inherit: false}
      Gathering.Physics.DropList: {contains: ItemDropList, missing: warn, inherit: false}
      Gathering.Physics.ItemId: {ref: Item, missing: warn, inherit: false}
      Gathering.Soft: {inherit: false}
      Gathering.Soft.DropList: {contains: ItemDropList, missing: warn, inherit: false}
      Gathering.Soft.IsWeaponBreakable: {inherit: false}
      Gathering.Soft.ItemId: {ref: Item, missing: warn, inherit: false}
      Gathering.Tools: {inherit: false}
      Gathering.Tools[].DropList: {contains: ItemDropList, missing: warn}
      Gathering.Tools[].ItemId: {ref: Item, missing: warn}
      HitboxType: {ref: BlockBoundingBoxes, missing: error}
      InteractionHitboxType: {ref: BlockBoundingBoxes, missing: error}
      InteractionSoundEventId: {ref: SoundEvent, missing: error}
      Interactions: {merge: by-key}
      Interactions.*: {contains: RootInteraction, missing: error}
      MovementSettings.BounceVelocity: {inherit: false}
      MovementSettings.ClimbDownSpeedMultiplier: {inherit: false}
      MovementSettings.ClimbLateralSpeedMultiplier: {inherit: false}
      MovementSettings.ClimbUpSpeedMultiplier: {inherit: false}
      MovementSettings.Drag: {inherit: false}
      MovementSettings.Friction: {inherit: false}
      MovementSettings.HorizontalSpeedMultiplier: {inherit: false}
      MovementSettings.IsBouncy: {inherit: false}
      MovementSettings.IsClimbable: {inherit: false}
      MovementSettings.JumpForceMultiplier: {inherit: false}
      MovementSettings.TerminalVelocityModifier: {inherit: false}
      Particles[].SystemId: {ref: ParticleSystem, missing: error}
      PlacementSettings.AllowBreakReplace: {inherit: false}
      PlacementSettings.AllowRotationKey: {inherit: false}
      PlacementSettings.BlockPreviewVisibility: {inherit: false}
      PlacementSettings.CeilingPlacementOverrideBlockId: {inherit: false}
      PlacementSettings.FloorPlacementOverrideBlockId: {inherit: false}
      PlacementSettings.PlaceInEmptyBlocks: {inherit: false}
      PlacementSettings.RotationMode: {inherit: false}
      PlacementSettings.WallPlacementOverrideBlockId: {inherit: false}
      PrefabListAssetId: {ref: PrefabListAsset, missing: error}
      RandomTickProcedure<ChangeIntoBlock>.TargetBlock: {ref: BlockType, missing: warn}
      RandomTickProcedure<SpreadTo>.RevertBlock: {ref: BlockType, missing: warn}
      State.Definitions: {merge: replace}
      State.Definitions.*: {contains: BlockType, mode: inject-parent, missing: error}
      TextureSideMask: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].All: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].Down: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].East: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].North: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].Sides: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].South: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].Up: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].UpDown: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].West: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      TickProcedure.ChanceMin: {inherit: false}
      TickProcedure.NextTicking: {inherit: false}
      TickProcedure<BasicChance>.Chance: {inherit: false}
      TickProcedure<BasicChance>.NextId: {inherit: false}
      TickProcedure<SplitChance>.Data: {inherit: false}
      TickProcedure<SplitChance>.NextIds: {inherit: false}
      TransitionTexture: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}

  BlockTypeListAsset:
    path: BlockTypeList
    fields:
      Blocks: {inherit: false}

  BuilderToolItemReferenceAsset:
    path: Item/PlayerToolsMenuConfig
    loads_after: [BlockType, Item]
    fields:
      BuilderToolItems: {inherit: false}

  CameraEffect:
    path: Camera/CameraEffect
    indexed: true
    placeholder: {}
    loads_after: [CameraShake]

  CameraShake:
    path: Camera/CameraShake
    indexed: true
    placeholder: {}

  CombatActionOption:
    path: NPC/DecisionMaking/CombatActions
    indexed: true
    placeholder: {}
    loads_after: [Item, Condition, RootInteraction]
    fields:
      Conditions[]: {contains: Condition, missing: error}
      Description: {inherit: false}
      <Ability>.Ability: {contains: RootInteraction, missing: error}
      <Ability>.InteractionVars: {merge: replace}
      <Ability>.InteractionVars.*: {contains: RootInteraction, missing: error}
      <State>.State: {inherit: false}
      <State>.SubState: {inherit: false}

  Condition:
    path: NPC/DecisionMaking/Conditions
    indexed: true
    placeholder: {}
    loads_after: [ResponseCurve, NPCGroup, EntityStatType]
    fields:
      <NearbyCount>.NPCGroup: {ref: NPCGroup, missing: error, inherit: false}
      <NearbyCount>.Range: {inherit: false}
      <NearbyCount|OwnStatAbsolute|TargetDistance|TargetStatAbsolute|TimeOfDay|TimeSinceLastUsed>.Curve.FinalState: {inherit: false}
      <NearbyCount|OwnStatAbsolute|TargetDistance|TargetStatAbsolute|TimeOfDay|TimeSinceLastUsed>.Curve.InitialState: {inherit: false}
      <NearbyCount|OwnStatAbsolute|TargetDistance|TargetStatAbsolute|TimeOfDay|TimeSinceLastUsed>.Curve.SwitchPoint: {inherit: false}
      <OwnStatAbsolute|OwnStatPercent|TargetStatAbsolute|TargetStatPercent>.Stat: {ref: EntityStatType, missing: error}
      <OwnStatPercent|TargetStatPercent>.Curve: {ref: ResponseCurve, missing: error}

  CraftingRecipe:
    path: Item/Recipes
    loads_after: [Item, BlockType]
    fields:
      BenchRequirement: {inherit: false}
      Input: {inherit: false}
      Input[].ItemId: {ref: Item, missing: warn}
      Input[].ResourceTypeId: {ref: ResourceType, missing: warn}
      KnowledgeRequired: {inherit: false}
      Output: {inherit: false}
      Output[].ItemId: {ref: Item, missing: warn}
      Output[].ResourceTypeId: {ref: ResourceType, missing: warn}
      OutputQuantity: {inherit: false}
      PrimaryOutput: {inherit: false}
      PrimaryOutput.ItemId: {ref: Item, missing: warn, inherit: false}
      PrimaryOutput.ItemTag: {inherit: false}
      PrimaryOutput.Metadata: {inherit: false}
      PrimaryOutput.Quantity: {inherit: false}
      PrimaryOutput.ResourceTypeId: {ref: ResourceType, missing: warn, inherit: false}
      RequiredMemoriesLevel: {inherit: false}
      TimeSeconds: {inherit: false}

  CustomConnectedBlockTemplateAsset:
    path: Item/CustomConnectedBlockTemplates
    fields:
      ConnectsToOtherMaterials: {inherit: false}
      DefaultShape: {inherit: false}
      DontUpdateAfterInitialPlacement: {inherit: false}
      Shapes: {inherit: false}

  DamageCause:
    path: Entity/Damage
    indexed: true
    placeholder: {}
    fields:
      AnimationId: {inherit: false}
      BypassResistances: {inherit: false}
      DamageTextColor: {inherit: false}
      DeathAnimationId: {inherit: false}
      DurabilityLoss: {inherit: false}
      Inherits: {inherit: false}
      StaminaLoss: {inherit: false}

  DensityAsset:
    path: HytaleGenerator/Density

  DeployableSpawner:
    path: DeployableSpawners
    loads_after: [ModelAsset, EntityEffect, SoundEvent]
    fields:
      Config: {inherit: false}
      Config.AmbientSoundEventId: {ref: SoundEvent, missing: error}
      Config.DeploySoundEventId: {ref: SoundEvent, missing: error}
      Config.DespawnParticles[].SystemId: {ref: ParticleSystem, missing: error}
      Config.DespawnSoundEventId: {ref: SoundEvent, missing: error}
      Config.DieSoundEventId: {ref: SoundEvent, missing: error}
      Config.HitboxCollisionConfig: {ref: HitboxCollisionConfig, missing: error}
      Config.Model: {ref: ModelAsset, missing: error}
      Config.ModelPreview: {ref: ModelAsset, missing: error}
      Config.SpawnParticles[].SystemId: {ref: ParticleSystem, missing: error}
      Config<Aoe|Trap|TrapSpawner>.ApplyEffects: {inherit: false}
      Config<Aoe|Trap|TrapSpawner>.ApplyEffects[]: {contains: EntityEffect, missing: error}
      Config<Aoe|Trap|TrapSpawner>.DamageAmount: {inherit: false}
      Config<Aoe|Trap|TrapSpawner>.DamageCause: {contains: DamageCause, missing: error, inherit: false}
      Config<Aoe|Trap|TrapSpawner>.DamageInterval: {inherit: false}
      Config<Aoe|Trap|TrapSpawner>.EndRadius: {inherit: false}
      Config<Aoe|Trap|TrapSpawner>.Height: {inherit: false}
      Config<Aoe|Trap|TrapSpawner>.RadiusChangeTime: {inherit: false}
      Config<Aoe|Trap|TrapSpawner>.Shape: {inherit: false}
      Config<Aoe|Trap|TrapSpawner>.StartRadius: {inherit: false}
      Config<Turret>.Knockback.Duration: {inherit: false}
      Config<Turret>.Knockback.Force: {inherit: false}
      Config<Turret>.Knockback.VelocityType: {inherit: false}
      Config<Turret>.Knockback<Directional>.RelativeX: {inherit: false}
      Config<Turret>.Knockback<Directional>.RelativeZ: {inherit: false}
      Config<Turret>.Knockback<Directional|Point>.VelocityY: {inherit: false}
      Config<Turret>.Knockback<Point>.OffsetX: {inherit: false}
      Config<Turret>.Knockback<Point>.OffsetZ: {inherit: false}
      Config<Turret>.Knockback<Point>.RotateY: {inherit: false}
      Config<Turret>.ProjectileConfig.Interactions: {merge: replace}
      Config<Turret>.ProjectileConfig.Interactions.*: {contains: RootInteraction, missing: warn}
      Config<Turret>.ProjectileConfig.LaunchLocalSoundEventId: {ref: SoundEvent, missing: error}
      Config<Turret>.ProjectileConfig.LaunchWorldSoundEventId: {ref: SoundEvent, missing: error}
      Config<Turret>.ProjectileConfig.Model: {ref: ModelAsset, missing: error}
      Config<Turret>.ProjectileConfig.ProjectileSoundEventId: {ref: SoundEvent, missing: error}
      PositionOffsets: {inherit: false}

  EmoteAsset:
    path: Emote

  EntityEffect:
    path: Entity/Effects
    indexed: true
    placeholder: {}
    loads_after: [ModelAsset, ParticleSystem, EntityStatType, ModelVFX, DamageCause, CameraEffect,
                  SoundEvent]
    fields:
      ApplicationEffects.FirstPersonParticles[].SystemId: {ref: ParticleSystem, missing: error}
      ApplicationEffects.LocalSoundEventId: {ref: SoundEvent, missing: error}
      ApplicationEffects.ModelVFXId: {ref: ModelVFX, missing: error}
      ApplicationEffects.Particles[].SystemId: {ref: ParticleSystem, missing: error}
      ApplicationEffects.ScreenEffect: {file: true, extension: .png, under: [ScreenEffects]}
      ApplicationEffects.WorldSoundEventId: {ref: SoundEvent, missing: error}
      DamageCalculator.BaseDamage: {merge: replace}
      DamageCalculator.BaseDamage.{key}: {ref: DamageCause, missing: error}
      DamageEffects.CameraEffect: {contains: CameraEffect, missing: error}
      DamageEffects.Knockback.Duration: {inherit: false}
      DamageEffects.Knockback.Force: {inherit: false}
      DamageEffects.Knockback.VelocityType: {inherit: false}
      DamageEffects.Knockback<Directional>.RelativeX: {inherit: false}
      DamageEffects.Knockback<Directional>.RelativeZ: {inherit: false}
      DamageEffects.Knockback<Directional|Point>.VelocityY: {inherit: false}
      DamageEffects.Knockback<Point>.OffsetX: {inherit: false}
      DamageEffects.Knockback<Point>.OffsetZ: {inherit: false}
      DamageEffects.Knockback<Point>.RotateY: {inherit: false}
      DamageEffects.LocalSoundEventId: {ref: SoundEvent, missing: error}
      DamageEffects.ModelParticles[].SystemId: {ref: ParticleSystem, missing: error}
      DamageEffects.PlayerSoundEventId: {ref: SoundEvent, missing: error}
      DamageEffects.WorldParticles[].SystemId: {ref: ParticleSystem, missing: error}
      DamageEffects.WorldSoundEventId: {ref: SoundEvent, missing: error}
      DamageResistance: {merge: replace}
      DamageResistance.{key}: {ref: DamageCause, missing: error}
      LocalRemovalSoundEventId: {ref: SoundEvent, missing: error}
      ModelChange: {ref: ModelAsset, missing: error}
      ModelOverride.AnimationSets: {merge: replace}
      ModelOverride.AnimationSets.*.Animations[].Animation: {file: true, extension: .blockyanim, under: [Characters, NPC, Equipment, VFX, Items]}
      ModelOverride.AnimationSets.*.Animations[].SoundEventId: {ref: SoundEvent, missing: error}
      ModelOverride.Model: {file: true, extension: .blockymodel, under: [Characters, NPC, Items, VFX]}
      ModelOverride.Texture: {file: true, extension: .png, under: [Characters, NPC, Items, VFX]}
      RawStatModifiers: {merge: replace, inherit: false}
      RawStatModifiers.{key}: {ref: EntityStatType, missing: warn}
      StatModifierEffects.CameraEffect: {contains: CameraEffect, missing: error}
      StatModifierEffects.Knockback.Duration: {inherit: false}
      StatModifierEffects.Knockback.Force: {inherit: false}
      StatModifierEffects.Knockback.VelocityType: {inherit: false}
      StatModifierEffects.Knockback<Directional>.RelativeX: {inherit: false}
      StatModifierEffects.Knockback<Directional>.RelativeZ: {inherit: false}
      StatModifierEffects.Knockback<Directional|Point>.VelocityY: {inherit: false}
      StatModifierEffects.Knockback<Point>.OffsetX: {inherit: false}
      StatModifierEffects.Knockback<Point>.OffsetZ: {inherit: false}
      StatModifierEffects.Knockback<Point>.RotateY: {inherit: false}
      StatModifierEffects.LocalSoundEventId: {ref: SoundEvent, missing: error}
      StatModifierEffects.ModelParticles[].SystemId: {ref: ParticleSystem, missing: error}
      StatModifierEffects.PlayerSoundEventId: {ref: SoundEvent, missing: error}
      StatModifierEffects.WorldParticles[].SystemId: {ref: ParticleSystem, missing: error}
      StatModifierEffects.WorldSoundEventId: {ref: SoundEvent, missing: error}
      StatModifiers: {merge: replace}
      StatModifiers.{key}: {ref: EntityStatType, missing: error}
      WorldRemovalSoundEventId: {ref: SoundEvent, missing: error}

  EntityStatType:
    path: Entity/Stats
    indexed: true
    builtin: {Unknown: {}}
    placeholder: Unknown
    loads_after: [SoundEvent, ParticleSystem]
    fields:
      MaxValueEffects.Interactions: {contains: RootInteraction, missing: warn, inherit: false}
      MaxValueEffects.Particles: {inherit: false}
      MaxValueEffects.Particles[].SystemId: {ref: ParticleSystem, missing: error}
      MaxValueEffects.SoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      MaxValueEffects.TriggerAtZero: {inherit: false}
      MinValueEffects.Interactions: {contains: RootInteraction, missing: warn, inherit: false}
      MinValueEffects.Particles: {inherit: false}
      MinValueEffects.Particles[].SystemId: {ref: ParticleSystem, missing: error}
      MinValueEffects.SoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      MinValueEffects.TriggerAtZero: {inherit: false}
      Regenerating[].Conditions[]<Stat>.Stat: {ref: EntityStatType, missing: warn}
      Regenerating[].Modifiers[].Conditions[]<Stat>.Stat: {ref: EntityStatType, missing: warn}

  EntityUIComponent:
    path: Entity/UI
    indexed: true
    placeholder: {}
    loads_after: [EntityStatType]
    fields:
      HitboxOffset: {inherit: false}
      <CombatText>.RandomPositionOffsetRange.X: {inherit: false}
      <CombatText>.RandomPositionOffsetRange.X.Max: {inherit: false}
      <CombatText>.RandomPositionOffsetRange.X.Min: {inherit: false}
      <CombatText>.RandomPositionOffsetRange.Y: {inherit: false}
      <CombatText>.RandomPositionOffsetRange.Y.Max: {inherit: false}
      <CombatText>.RandomPositionOffsetRange.Y.Min: {inherit: false}
      <EntityStat>.EntityStat: {ref: EntityStatType, missing: error}

  Environment:
    path: Environments
    indexed: true
    builtin: {Unknown: {}}
    placeholder: Unknown
    loads_after: [Weather, FluidFX, ParticleSystem]
    fields:
      FluidParticles: {merge: replace}
      FluidParticles.*.SystemId: {ref: ParticleSystem, missing: error}
      FluidParticles.{key}: {ref: FluidFX, missing: error}
      WeatherForecasts: {merge: replace}
      WeatherForecasts.*[].WeatherId: {ref: Weather, missing: error}

  EqualizerEffect:
    path: Audio/EQ
    indexed: true
    builtin: {EMPTY: {}}
    placeholder: {}

  FarmingCoopAsset:
    path: Farming/Coops
    loads_after: [ItemDropList, NPCGroup]
    fields:
      AcceptedNpcGroups[]: {contains: NPCGroup, missing: error}
      CaptureWildNPCsInRange: {inherit: false}
      ProduceDrops: {merge: replace, inherit: false}
      ProduceDrops.*: {contains: ItemDropList, missing: error}
      ResidentRoamTime: {inherit: false}
      ResidentSpawnOffset: {inherit: false}
      WildCaptureRadius: {inherit: false}

  FieldcraftCategory:
    path: Item/Category/Fieldcraft
    fields:
      Icon: {file: true, extension: .png, under: [Icons/CraftingCategories], inherit: false}
      Name: {inherit: false}
      Order: {inherit: false}

  FlockAsset:
    path: NPC/Flocks
    indexed: true
    placeholder: {}

  Fluid:
    path: Item/Block/Fluids
    indexed: true
    builtin: {Empty: {}, Unknown: {}}
    placeholder: Unknown
    loads_after: [FluidFX, BlockSoundSet, BlockParticleSet, SoundEvent]
    fields:
      BlockParticleSetId: {ref: BlockParticleSet, missing: error}
      BlockSoundSetId: {ref: BlockSoundSet, missing: error}
      FluidFXId: {ref: FluidFX, missing: error}
      Interactions: {merge: replace}
      Interactions.*: {contains: RootInteraction, missing: error}
      Particles[].SystemId: {ref: ParticleSystem, missing: error}
      Textures[].All: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].Down: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].East: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].North: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].Sides: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].South: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].Up: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].UpDown: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Textures[].West: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Ticker<Default>.Collisions: {merge: by-key}
      Ticker<Default>.Collisions.*.SoundEvent: {ref: SoundEvent, missing: error}
      Ticker<Default|Fire>.SpreadFluid: {ref: Fluid, missing: warn}
      Ticker<Fire>.Flammability[].SoundEvent: {ref: SoundEvent, missing: error}
      Ticker<Fire>.Flammability[].TagPattern: {contains: TagPattern, missing: error}

  FluidFX:
    path: Item/Block/FluidFX
    indexed: true
    builtin: {Empty: {}}
    placeholder: {}
    loads_after: [ParticleSystem]

  GameModeType:
    path: Entity/GameMode
    loads_after: [Interaction]
    fields:
      InteractionsOnEnter: {contains: RootInteraction, missing: warn, inherit: false}
      PermissionGroups: {inherit: false}

  GameplayConfig:
    path: GameplayConfigs
    loads_after: [Item, SoundEvent, SoundSet, BlockType, EntityEffect, HitboxCollisionConfig,
                  DamageCause, RepulsionConfig, ParticleSystem, AmbienceFX, MovementConfig,
                  CameraEffect, ObjectiveLineAsset, MusicContainer]
    fields:
      CameraEffects.DamageEffects: {merge: replace}
      CameraEffects.DamageEffects.*: {contains: CameraEffect, missing: error}
      CameraEffects.DamageEffects.{key}: {ref: DamageCause, missing: error}
      Combat.StaminaBrokenEffectId: {ref: EntityEffect, missing: error}
      CreativePlaySoundSet: {contains: SoundSet, missing: error}
      Death.RespawnController<ExitInstance>.Fallback: {inherit: false}
      Gathering.IncorrectTool.ParticleSystemId: {ref: ParticleSystem, missing: error, inherit: false}
      Gathering.IncorrectTool.SoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      Gathering.UnbreakableBlock.ParticleSystemId: {ref: ParticleSystem, missing: error, inherit: false}
      Gathering.UnbreakableBlock.SoundEventId: {ref: SoundEvent, missing: error, inherit: false}
      ItemDurability.BrokenPenalties.Armor: {inherit: false}
      ItemDurability.BrokenPenalties.Tool: {inherit: false}
      ItemDurability.BrokenPenalties.Weapon: {inherit: false}
      ItemEntity.ParticleSystemId: {ref: ParticleSystem, missing: error}
      ItemEntity.Physics.DragCoefficient: {inherit: false}
      ItemEntity.Physics.InvertedGravity: {inherit: false}
      ItemEntity.Physics.Mass: {inherit: false}
      Player.HitboxCollisionConfig: {ref: HitboxCollisionConfig, missing: error}
      Player.MovementConfig: {ref: MovementConfig, missing: error}
      Player.RepulsionConfig: {ref: RepulsionConfig, missing: error}
      Plugin.Memories.MemoriesCatchItemId: {ref: Item, missing: error}
      Plugin.Objective.StarterObjectiveLinePerWorld: {merge: replace}
      Plugin.Objective.StarterObjectiveLinePerWorld.*: {ref: ObjectiveLineAsset, missing: error}
      Respawn.MaxRespawnPointsPerPlayer: {inherit: false}
      Respawn.RadiusLimitRespawnPoint: {inherit: false}
      Spawn.FirstSpawnParticles[].SystemId: {ref: ParticleSystem, missing: error}
      Spawn.SpawnParticles[].SystemId: {ref: ParticleSystem, missing: error}
      World.AllowBlockBreaking: {inherit: false}
      World.AllowBlockGathering: {inherit: false}
      World.AllowBlockPlacement: {inherit: false}
      World.BlockPlacementFragilityTimer: {inherit: false}
      World.DaytimeDurationSeconds: {inherit: false}
      World.NighttimeDurationSeconds: {inherit: false}
      World.Sleep: {inherit: false}
      World.Sleep.AllowedSleepHoursRange: {inherit: false}
      World.Sleep.Sounds: {inherit: false}
      World.Sleep.Sounds.Fail: {ref: SoundEvent, missing: error, inherit: false}
      World.Sleep.Sounds.Notification: {ref: SoundEvent, missing: error, inherit: false}
      World.Sleep.Sounds.NotificationCooldownSeconds: {inherit: false}
      World.Sleep.Sounds.NotificationLoop: {ref: SoundEvent, missing: error, inherit: false}
      World.Sleep.Sounds.NotificationLoopEnabled: {inherit: false}
      World.Sleep.Sounds.Success: {ref: SoundEvent, missing: error, inherit: false}
      World.Sleep.WakeUpHour: {inherit: false}
      World.TotalMoonPhases: {inherit: false}
      WorldMap.CanTogglePlayersInMap: {inherit: false}
      WorldMap.CanTrackPlayersInCompass: {inherit: false}
      WorldMap.DisplayDeathMarker: {inherit: false}
      WorldMap.DisplayHome: {inherit: false}
      WorldMap.DisplayPlayers: {inherit: false}
      WorldMap.DisplaySpawn: {inherit: false}
      WorldMap.DisplayWarps: {inherit: false}
      WorldMap.PlayersMarkersConfig: {inherit: false}
      WorldMap.PlayersMarkersConfig.AboveIcon: {inherit: false}
      WorldMap.PlayersMarkersConfig.BelowIcon: {inherit: false}
      WorldMap.PlayersMarkersConfig.IconSwapHeightDelta: {inherit: false}
      WorldMap.UserMapMarkers: {inherit: false}
      WorldMap.UserMapMarkers.AllowCreatingMarkers: {inherit: false}
      WorldMap.UserMapMarkers.AllowDeletingOtherPlayersSharedMarkers: {inherit: false}
      WorldMap.UserMapMarkers.MaxPersonalMarkersPerPlayer: {inherit: false}
      WorldMap.UserMapMarkers.MaxSharedMarkersPerPlayer: {inherit: false}

  GrowthModifierAsset:
    path: Farming/Modifiers
    loads_after: [Weather]
    fields:
      <LightLevel>.ArtificialLight: {inherit: false}
      <LightLevel>.ArtificialLight.Blue: {inherit: false}
      <LightLevel>.ArtificialLight.Blue.Max: {inherit: false}
      <LightLevel>.ArtificialLight.Blue.Min: {inherit: false}
      <LightLevel>.ArtificialLight.Green: {inherit: false}
      <LightLevel>.ArtificialLight.Green.Max: {inherit: false}
      <LightLevel>.ArtificialLight.Green.Min: {inherit: false}
      <LightLevel>.ArtificialLight.Red: {inherit: false}
      <LightLevel>.ArtificialLight.Red.Max: {inherit: false}
      <LightLevel>.ArtificialLight.Red.Min: {inherit: false}
      <LightLevel>.RequireBoth: {inherit: false}
      <LightLevel>.Sunlight: {inherit: false}
      <LightLevel>.Sunlight.Max: {inherit: false}
      <LightLevel>.Sunlight.Min: {inherit: false}
      <Water>.Fluids: {inherit: false}
      <Water>.Fluids[]: {ref: Fluid, missing: warn}
      <Water>.RainDuration: {inherit: false}
      <Water>.Weathers: {inherit: false}
      <Water>.Weathers[]: {ref: Weather, missing: error}

  HitboxCollisionConfig:
    path: Entity/HitboxCollision
    indexed: true
    placeholder: {}

  Interaction:
    path: Item/Interactions
    indexed: true
    builtin: {"*Change_Active_Slot": {}}
    placeholder: {}
    loads_after: [EntityStatType, EntityEffect, Trail, ItemPlayerAnimations, SoundEvent,
                  ParticleSystem, ModelAsset, HitboxCollisionConfig, SpawnMarker, DamageCause,
                  CameraEffect, NPCGroup, DeployableSpawner]
    fields:
      Effects.CameraEffect: {contains: CameraEffect, missing: error}
      Effects.FirstPersonParticles[].SystemId: {ref: ParticleSystem, missing: error}
      Effects.ItemPlayerAnimationsId: {contains: ItemPlayerAnimations, missing: error}
      Effects.LocalSoundEventId: {ref: SoundEvent, missing: error}
      Effects.Particles[].SystemId: {ref: ParticleSystem, missing: error}
      Effects.Trails[].TrailId: {contains: Trail, missing: error}
      Effects.WorldSoundEventId: {ref: SoundEvent, missing: error}
      Failed: {contains: Interaction, missing: warn}
      Next: {contains: Interaction, missing: warn}
      <AddItem>.ItemId: {ref: Item, missing: error, inherit: false}
      <AddItem>.Quantity: {inherit: false}
      <ApplyEffect>.EffectId: {contains: EntityEffect, missing: warn}
      <ApplyForce>.CollisionNext: {contains: Interaction, missing: warn}
      <ApplyForce>.GroundNext: {contains: Interaction, missing: warn}
      <BlockCondition>.Matchers[].Block.Id: {ref: BlockType, missing: warn}
      <Chaining>.Flags: {merge: replace}
      <Chaining>.Flags.*: {contains: Interaction, missing: warn}
      <Chaining>.Next[]: {contains: Interaction, missing: warn}
      <ChangeBlock>.Changes: {merge: replace}
      <ChangeBlock>.Changes.*: {ref: BlockType, missing: warn}
      <ChangeBlock>.Changes.{key}: {ref: BlockType, missing: warn}
      <ChangeBlock>.WorldSoundEventId: {ref: SoundEvent, missing: error}
      <ChangeStatWithModifier|StatsConditionWithModifier>.InteractionModifierId: {inherit: false}
      <ChangeStat|ChangeStatWithModifier>.Behaviour: {inherit: false}
      <ChangeStat|ChangeStatWithModifier>.StatModifiers: {merge: replace, inherit: false}
      <ChangeStat|ChangeStatWithModifier>.StatModifiers.{key}: {ref: EntityStatType, missing: error}
      <ChangeStat|ChangeStatWithModifier>.ValueType: {inherit: false}
      <Charging|MemoriesCondition>.Next: {merge: replace}
      <Charging|MemoriesCondition>.Next.*: {contains: Interaction, missing: warn}
      <Charging|Wielding>.Forks: {merge: replace}
      <Charging|Wielding>.Forks.*: {contains: RootInteraction, missing: warn}
      <ClearEntityEffect>.EntityEffectId: {ref: EntityEffect, missing: warn, inherit: false}
      <DamageEntity>.AngledDamage[].DamageCalculator.BaseDamage: {merge: replace}
      <DamageEntity>.AngledDamage[].DamageCalculator.BaseDamage.{key}: {ref: DamageCause, missing: error}
      <DamageEntity>.AngledDamage[].DamageEffects.CameraEffect: {contains: CameraEffect, missing: error}
      <DamageEntity>.AngledDamage[].DamageEffects.LocalSoundEventId: {ref: SoundEvent, missing: error}
      <DamageEntity>.AngledDamage[].DamageEffects.ModelParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <DamageEntity>.AngledDamage[].DamageEffects.PlayerSoundEventId: {ref: SoundEvent, missing: error}
      <DamageEntity>.AngledDamage[].DamageEffects.WorldParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <DamageEntity>.AngledDamage[].DamageEffects.WorldSoundEventId: {ref: SoundEvent, missing: error}
      <DamageEntity>.AngledDamage[].Next: {contains: Interaction, missing: warn}
      <DamageEntity>.Blocked: {contains: Interaction, missing: warn}
      <DamageEntity>.DamageCalculator.BaseDamage: {merge: replace}
      <DamageEntity>.DamageCalculator.BaseDamage.{key}: {ref: DamageCause, missing: error}
      <DamageEntity>.DamageEffects.CameraEffect: {contains: CameraEffect, missing: error}
      <DamageEntity>.DamageEffects.Knockback.Duration: {inherit: false}
      <DamageEntity>.DamageEffects.Knockback.Force: {inherit: false}
      <DamageEntity>.DamageEffects.Knockback.VelocityType: {inherit: false}
      <DamageEntity>.DamageEffects.Knockback<Directional>.RelativeX: {inherit: false}
      <DamageEntity>.DamageEffects.Knockback<Directional>.RelativeZ: {inherit: false}
      <DamageEntity>.DamageEffects.Knockback<Directional|Point>.VelocityY: {inherit: false}
      <DamageEntity>.DamageEffects.Knockback<Point>.OffsetX: {inherit: false}
      <DamageEntity>.DamageEffects.Knockback<Point>.OffsetZ: {inherit: false}
      <DamageEntity>.DamageEffects.Knockback<Point>.RotateY: {inherit: false}
      <DamageEntity>.DamageEffects.LocalSoundEventId: {ref: SoundEvent, missing: error}
      <DamageEntity>.DamageEffects.ModelParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <DamageEntity>.DamageEffects.PlayerSoundEventId: {ref: SoundEvent, missing: error}
      <DamageEntity>.DamageEffects.WorldParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <DamageEntity>.DamageEffects.WorldSoundEventId: {ref: SoundEvent, missing: error}
      <DamageEntity>.EntityStatsOnHit[].EntityStatId: {ref: EntityStatType, missing: error}
      <DamageEntity>.TargetedDamage: {merge: replace}
      <DamageEntity>.TargetedDamage.*.DamageCalculator.BaseDamage: {merge: replace}
      <DamageEntity>.TargetedDamage.*.DamageCalculator.BaseDamage.{key}: {ref: DamageCause, missing: error}
      <DamageEntity>.TargetedDamage.*.DamageEffects.CameraEffect: {contains: CameraEffect, missing: error}
      <DamageEntity>.TargetedDamage.*.DamageEffects.LocalSoundEventId: {ref: SoundEvent, missing: error}
      <DamageEntity>.TargetedDamage.*.DamageEffects.ModelParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <DamageEntity>.TargetedDamage.*.DamageEffects.PlayerSoundEventId: {ref: SoundEvent, missing: error}
      <DamageEntity>.TargetedDamage.*.DamageEffects.WorldParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <DamageEntity>.TargetedDamage.*.DamageEffects.WorldSoundEventId: {ref: SoundEvent, missing: error}
      <DamageEntity>.TargetedDamage.*.Next: {contains: Interaction, missing: warn}
      <EffectCondition>.EntityEffectIds: {inherit: false}
      <EffectCondition>.EntityEffectIds[]: {ref: EntityEffect, missing: warn}
      <EffectCondition>.Match: {inherit: false}
      <Explode>.Config.ItemTool.DurabilityLossBlockTypes: {inherit: false}
      <Explode>.Config.ItemTool.HitSoundLayer: {ref: SoundEvent, missing: error}
      <Explode>.Config.ItemTool.IncorrectMaterialSoundLayer: {ref: SoundEvent, missing: error}
      <Explode>.Config.ItemTool.Specs: {inherit: false}
      <Explode>.Config.ItemTool.Specs[].HitSoundLayer: {ref: SoundEvent, missing: error}
      <Explode>.Config.ItemTool.Speed: {inherit: false}
      <Explode>.Config.Knockback.Duration: {inherit: false}
      <Explode>.Config.Knockback.Force: {inherit: false}
      <Explode>.Config.Knockback.VelocityType: {inherit: false}
      <Explode>.Config.Knockback<Directional>.RelativeX: {inherit: false}
      <Explode>.Config.Knockback<Directional>.RelativeZ: {inherit: false}
      <Explode>.Config.Knockback<Directional|Point>.VelocityY: {inherit: false}
      <Explode>.Config.Knockback<Point>.OffsetX: {inherit: false}
      <Explode>.Config.Knockback<Point>.OffsetZ: {inherit: false}
      <Explode>.Config.Knockback<Point>.RotateY: {inherit: false}
      <FertilizeSoil|UseWateringCan>.RefreshModifiers: {inherit: false}
      <FirstClick>.Click: {contains: Interaction, missing: warn}
      <FirstClick>.Held: {contains: Interaction, missing: warn}
      <LaunchProjectile>.ProjectileId: {ref: Projectile, missing: warn}
      <ModifyInventory>.ItemToAdd.Durability: {inherit: false}
      <ModifyInventory>.ItemToAdd.Id: {ref: Item, missing: warn, inherit: false}
      <ModifyInventory>.ItemToAdd.MaxDurability: {inherit: false}
      <ModifyInventory>.ItemToAdd.Metadata: {inherit: false}
      <ModifyInventory>.ItemToAdd.OverrideDroppedItemAnimation: {inherit: false}
      <ModifyInventory>.ItemToAdd.Quantity: {inherit: false}
      <ModifyInventory>.ItemToRemove.Durability: {inherit: false}
      <ModifyInventory>.ItemToRemove.Id: {ref: Item, missing: warn, inherit: false}
      <ModifyInventory>.ItemToRemove.MaxDurability: {inherit: false}
      <ModifyInventory>.ItemToRemove.Metadata: {inherit: false}
      <ModifyInventory>.ItemToRemove.OverrideDroppedItemAnimation: {inherit: false}
      <ModifyInventory>.ItemToRemove.Quantity: {inherit: false}
      <MovementCondition>.Back: {contains: Interaction, missing: warn}
      <MovementCondition>.BackLeft: {contains: Interaction, missing: warn}
      <MovementCondition>.BackRight: {contains: Interaction, missing: warn}
      <MovementCondition>.Forward: {contains: Interaction, missing: warn}
      <MovementCondition>.ForwardLeft: {contains: Interaction, missing: warn}
      <MovementCondition>.ForwardRight: {contains: Interaction, missing: warn}
      <MovementCondition>.Left: {contains: Interaction, missing: warn}
      <MovementCondition>.Right: {contains: Interaction, missing: warn}
      <Parallel>.Interactions[]: {contains: RootInteraction, missing: warn}
      <PlaceBlock>.BlockTypeToPlace: {ref: BlockType, missing: warn, inherit: false}
      <PlaceBlock|PlaceFluid>.RemoveItemInHand: {inherit: false}
      <PlaceFluid>.FluidToPlace: {ref: Fluid, missing: warn, inherit: false}
      <Projectile>.Config: {ref: ProjectileConfig, missing: warn}
      <Repeat>.ForkInteractions: {contains: RootInteraction, missing: warn}
      <Replace>.DefaultValue: {contains: RootInteraction, missing: warn}
      <RunOnBlockTypes>.BlockSets[]: {ref: BlockSet, missing: warn}
      <RunOnBlockTypes>.Interactions: {contains: RootInteraction, missing: warn}
      <RunRootInteraction>.RootInteraction: {ref: RootInteraction, missing: warn}
      <Selector>.FailOn: {inherit: false}
      <Selector>.HitBlock: {contains: RootInteraction, missing: warn}
      <Selector>.HitEntity: {contains: RootInteraction, missing: warn}
      <Selector>.HitEntityRules[].Next: {contains: RootInteraction, missing: warn}
      <Selector>.Selector<AOECircle|AOECylinder>.Offset: {inherit: false}
      <Selector>.Selector<AOECylinder>.Height: {inherit: false}
      <Serial>.Interactions[]: {contains: Interaction, missing: warn}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config.AmbientSoundEventId: {ref: SoundEvent, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config.DeploySoundEventId: {ref: SoundEvent, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config.DespawnParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config.DespawnSoundEventId: {ref: SoundEvent, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config.DieSoundEventId: {ref: SoundEvent, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config.HitboxCollisionConfig: {ref: HitboxCollisionConfig, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config.Model: {ref: ModelAsset, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config.ModelPreview: {ref: ModelAsset, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config.SpawnParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.ApplyEffects: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.ApplyEffects[]: {contains: EntityEffect, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.DamageAmount: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.DamageCause: {contains: DamageCause, missing: error, inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.DamageInterval: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.EndRadius: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.Height: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.RadiusChangeTime: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.Shape: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Aoe|Trap|TrapSpawner>.StartRadius: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.Knockback.Duration: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.Knockback.Force: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.Knockback.VelocityType: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.Knockback<Directional>.RelativeX: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.Knockback<Directional>.RelativeZ: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.Knockback<Directional|Point>.VelocityY: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.Knockback<Point>.OffsetX: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.Knockback<Point>.OffsetZ: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.Knockback<Point>.RotateY: {inherit: false}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.ProjectileConfig.Interactions: {merge: replace}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.ProjectileConfig.Interactions.*: {contains: RootInteraction, missing: warn}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.ProjectileConfig.LaunchLocalSoundEventId: {ref: SoundEvent, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.ProjectileConfig.LaunchWorldSoundEventId: {ref: SoundEvent, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.ProjectileConfig.Model: {ref: ModelAsset, missing: error}
      <SpawnDeployableAtHitLocation|SpawnDeployableFromRaycast>.Config<Turret>.ProjectileConfig.ProjectileSoundEventId: {ref: SoundEvent, missing: error}
      <SpawnDeployableFromRaycast>.PreviewStatConditions: {merge: replace, inherit: false}
      <SpawnDeployableFromRaycast>.PreviewStatConditions.{key}: {ref: EntityStatType, missing: error}
      <SpawnMinecart>.CartInteractions: {merge: replace}
      <SpawnMinecart>.CartInteractions.*: {contains: RootInteraction, missing: error}
      <SpawnNPC>.EntityId: {inherit: false}
      <SpawnNPC>.SpawnChance: {inherit: false}
      <SpawnNPC>.SpawnOffset: {inherit: false}
      <SpawnNPC>.SpawnYawOffset: {inherit: false}
      <SpawnNPC>.WeightedEntityIds: {inherit: false}
      <StartObjective>.Setup<Objective>.ObjectiveId: {ref: ObjectiveAsset, missing: warn, inherit: false}
      <StartObjective>.Setup<ObjectiveLine>.ObjectiveLineId: {ref: ObjectiveLineAsset, missing: warn, inherit: false}
      <StatsCondition|StatsConditionWithModifier>.Costs: {merge: replace}
      <StatsCondition|StatsConditionWithModifier>.Costs.{key}: {ref: EntityStatType, missing: error}
      <TriggerSpawnMarkers>.MarkerType: {ref: SpawnMarker, missing: error}
      <UseCaptureCrate>.AcceptedNpcGroups[]: {contains: NPCGroup, missing: error}
      <UseWateringCan>.Duration: {inherit: false}
      <Wielding>.AngledWielding.DamageModifiers: {merge: replace}
      <Wielding>.AngledWielding.DamageModifiers.{key}: {ref: DamageCause, missing: error}
      <Wielding>.AngledWielding.KnockbackModifiers: {merge: replace}
      <Wielding>.AngledWielding.KnockbackModifiers.{key}: {ref: DamageCause, missing: error}
      <Wielding>.BlockedEffects.CameraEffect: {contains: CameraEffect, missing: error}
      <Wielding>.BlockedEffects.Knockback.Duration: {inherit: false}
      <Wielding>.BlockedEffects.Knockback.Force: {inherit: false}
      <Wielding>.BlockedEffects.Knockback.VelocityType: {inherit: false}
      <Wielding>.BlockedEffects.Knockback<Directional>.RelativeX: {inherit: false}
      <Wielding>.BlockedEffects.Knockback<Directional>.RelativeZ: {inherit: false}
      <Wielding>.BlockedEffects.Knockback<Directional|Point>.VelocityY: {inherit: false}
      <Wielding>.BlockedEffects.Knockback<Point>.OffsetX: {inherit: false}
      <Wielding>.BlockedEffects.Knockback<Point>.OffsetZ: {inherit: false}
      <Wielding>.BlockedEffects.Knockback<Point>.RotateY: {inherit: false}
      <Wielding>.BlockedEffects.LocalSoundEventId: {ref: SoundEvent, missing: error}
      <Wielding>.BlockedEffects.ModelParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <Wielding>.BlockedEffects.PlayerSoundEventId: {ref: SoundEvent, missing: error}
      <Wielding>.BlockedEffects.WorldParticles[].SystemId: {ref: ParticleSystem, missing: error}
      <Wielding>.BlockedEffects.WorldSoundEventId: {ref: SoundEvent, missing: error}
      <Wielding>.BlockedInteractions: {contains: RootInteraction, missing: warn}
      <Wielding>.DamageModifiers: {merge: replace}
      <Wielding>.DamageModifiers.{key}: {ref: DamageCause, missing: error}
      <Wielding>.KnockbackModifiers: {merge: replace}
      <Wielding>.KnockbackModifiers.{key}: {ref: DamageCause, missing: error}
      <Wielding>.StaminaCost.CostType: {inherit: false}
      <Wielding>.StaminaCost.Value: {inherit: false}

  Item:
    path: Item/Items
    builtin: {Unknown: {}}
    loads_after: [ItemCategory, ItemPlayerAnimations, UnarmedInteractions, ResourceType, BlockType,
                  EntityEffect, ItemQuality, ItemReticleConfig, SoundEvent, PortalType,
                  ItemSoundSet, RootInteraction, BlockSet, DamageCause]
    fields:
      Animation: {file: true, extension: .blockyanim, under: [Blocks, Items, Resources, NPC, VFX, Consumable]}
      Armor.ArmorSlot: {inherit: false}
      Armor.BaseDamageResistance: {inherit: false}
      Armor.CosmeticsToHide: {inherit: false}
      Armor.DamageEnhancement: {merge: replace, inherit: false}
      Armor.DamageEnhancement.{key}: {ref: DamageCause, missing: error}
      Armor.DamageResistance: {merge: replace, inherit: false}
      Armor.DamageResistance.{key}: {ref: DamageCause, missing: error}
      Armor.InteractionModifiers: {inherit: false}
      Armor.KnockbackEnhancements: {merge: replace, inherit: false}
      Armor.KnockbackEnhancements.{key}: {ref: DamageCause, missing: error}
      Armor.KnockbackResistances: {merge: replace, inherit: false}
      Armor.KnockbackResistances.{key}: {ref: DamageCause, missing: error}
      Armor.Regenerating: {merge: replace, inherit: false}
      Armor.Regenerating.*[].Conditions[]<Stat>.Stat: {ref: EntityStatType, missing: warn}
      Armor.Regenerating.*[].Modifiers[].Conditions[]<Stat>.Stat: {ref: EntityStatType, missing: warn}
      Armor.Regenerating.{key}: {ref: EntityStatType, missing: error}
      Armor.StatModifiers: {inherit: false}
      BlockSelectorTool.DurabilityLossOnUse: {inherit: false}
      BlockType: {contains: BlockType, mode: inherit-id-and-parent, missing: error}
      BuilderTool.Tools: {inherit: false}
      BuilderTool.UI: {inherit: false}
      Categories[]: {ref: ItemCategory, missing: warn, up_to: "."}
      Container.Capacity: {inherit: false}
      Container.GlobalFilter: {inherit: false}
      Container.ItemTag: {inherit: false}
      DroppedItemAnimation: {file: true, extension: .blockyanim, under: [Blocks, Items, Resources, NPC, VFX, Consumable]}
      FirstPersonParticles[].SystemId: {ref: ParticleSystem, missing: error}
      Icon: {file: true, extension: .png, under: [Icons/ItemsGenerated, Icons/Items]}
      IconProperties.Rotation: {inherit: false}
      IconProperties.Scale: {inherit: false}
      IconProperties.Translation: {inherit: false}
      InteractionVars: {merge: by-key}
      InteractionVars.*: {contains: RootInteraction, missing: error}
      Interactions: {merge: by-key}
      Interactions.*: {contains: RootInteraction, missing: error}
      ItemAppearanceConditions: {merge: replace}
      ItemAppearanceConditions.*[].FirstPersonParticles[].SystemId: {ref: ParticleSystem, missing: error}
      ItemAppearanceConditions.*[].LocalSoundEventId: {ref: SoundEvent, missing: error}
      ItemAppearanceConditions.*[].Model: {file: true, extension: .blockymodel, under: [Characters, NPC, Items, VFX]}
      ItemAppearanceConditions.*[].ModelVFXId: {ref: ModelVFX, missing: error}
      ItemAppearanceConditions.*[].Particles[].SystemId: {ref: ParticleSystem, missing: error}
      ItemAppearanceConditions.*[].Texture: {file: true, extension: .png, under: [Characters, NPC, Items, VFX]}
      ItemAppearanceConditions.*[].WorldSoundEventId: {ref: SoundEvent, missing: error}
      ItemAppearanceConditions.{key}: {ref: EntityStatType, missing: warn}
      ItemEntity.ParticleSystemId: {ref: ParticleSystem, missing: error}
      ItemEntity.Physics.DragCoefficient: {inherit: false}
      ItemEntity.Physics.InvertedGravity: {inherit: false}
      ItemEntity.Physics.Mass: {inherit: false}
      ItemSoundSetId: {ref: ItemSoundSet, missing: error}
      Model: {file: true, extension: .blockymodel, under: [Blocks, Items, Resources, NPC, VFX, Consumable]}
      Particles[].SystemId: {ref: ParticleSystem, missing: error}
      PlayerAnimationsId: {contains: ItemPlayerAnimations, missing: error}
      PortalKey.PortalType: {ref: PortalType, missing: error}
      PullbackConfig.LeftOffsetOverride: {inherit: false}
      PullbackConfig.LeftRotationOverride: {inherit: false}
      PullbackConfig.RightOffsetOverride: {inherit: false}
      PullbackConfig.RightRotationOverride: {inherit: false}
      Quality: {ref: ItemQuality, missing: error, inherit: false}
      Recipe:
        inherit: false
        generates:
          store: CraftingRecipe
          key: "${key}_Recipe_Generated_0"
          set: {PrimaryOutput: {ItemId: "${key}", Quantity: "${OutputQuantity|1}"}}
          defaults: {Output: [{ItemId: "${key}", Quantity: "${OutputQuantity|1}"}]}
      Recipe.BenchRequirement: {inherit: false}
      Recipe.Input: {inherit: false}
      Recipe.Input[].ItemId: {ref: Item, missing: warn}
      Recipe.Input[].ResourceTypeId: {ref: ResourceType, missing: warn}
      Recipe.KnowledgeRequired: {inherit: false}
      Recipe.Output: {inherit: false}
      Recipe.Output[].ItemId: {ref: Item, missing: warn}
      Recipe.Output[].ResourceTypeId: {ref: ResourceType, missing: warn}
      Recipe.OutputQuantity: {inherit: false}
      Recipe.PrimaryOutput: {inherit: false}
      Recipe.PrimaryOutput.ItemId: {ref: Item, missing: warn, inherit: false}
      Recipe.PrimaryOutput.ItemTag: {inherit: false}
      Recipe.PrimaryOutput.Metadata: {inherit: false}
      Recipe.PrimaryOutput.Quantity: {inherit: false}
      Recipe.PrimaryOutput.ResourceTypeId: {ref: ResourceType, missing: warn, inherit: false}
      Recipe.RequiredMemoriesLevel: {inherit: false}
      Recipe.TimeSeconds: {inherit: false}
      ResourceTypes[].Id: {ref: ResourceType, missing: error}
      Reticle: {contains: ItemReticleConfig, missing: error}
      SoundEventId: {ref: SoundEvent, missing: error}
      State: {merge: replace}
      State.*: {contains: Item, mode: inject-parent, missing: error}
      Texture: {file: true, extension: .png, under: [Blocks, BlockTextures, Items, NPC, Resources, VFX]}
      Tool.DurabilityLossBlockTypes: {inherit: false}
      Tool.HitSoundLayer: {ref: SoundEvent, missing: error}
      Tool.IncorrectMaterialSoundLayer: {ref: SoundEvent, missing: error}
      Tool.Specs: {inherit: false}
      Tool.Specs[].HitSoundLayer: {ref: SoundEvent, missing: error}
      Tool.Speed: {inherit: false}
      Trails[].TrailId: {contains: Trail, missing: error}
      Utility.Compatible: {inherit: false}
      Utility.EntityStatsToClear: {inherit: false}
      Utility.StatModifiers: {merge: replace, inherit: false}
      Utility.StatModifiers.{key}: {ref: EntityStatType, missing: warn}
      Utility.Usable: {inherit: false}
      Weapon.EntityStatsToClear: {inherit: false}
      Weapon.RenderDualWielded: {inherit: false}
      Weapon.StatModifiers: {merge: replace, inherit: false}
      Weapon.StatModifiers.{key}: {ref: EntityStatType, missing: warn}

  ItemAttitudeGroup:
    path: NPC/Attitude/Items
    indexed: true
    placeholder: {}
    loads_after: [Item]
    fields:
      Attitudes: {inherit: false}

  ItemCategory:
    path: Item/Category/CreativeLibrary
    fields:
      Children: {inherit: false}
      Icon: {file: true, extension: .png, under: [Icons/ItemCategories], inherit: false}
      Id: {inherit: false}
      InfoDisplayMode: {inherit: false}
      Name: {inherit: false}
      Order: {inherit: false}

  ItemDropList:
    path: Drops
    fields:
      Container.Weight: {inherit: false}
      Container<Choice>.RollsMax: {inherit: false}
      Container<Choice>.RollsMin: {inherit: false}
      Container<Choice|Multiple>.Containers: {inherit: false}
      Container<Choice|Multiple>.Containers[]: {same_as: Container}
      Container<Droplist>.DroplistId: {ref: ItemDropList, missing: warn, inherit: false}
      Container<Multiple>.MaxCount: {inherit: false}
      Container<Multiple>.MinCount: {inherit: false}
      Container<Single>.Item: {inherit: false}
      Container<Single>.Item.ItemId: {ref: Item, missing: warn, inherit: false}
      Container<Single>.Item.Metadata: {inherit: false}
      Container<Single>.Item.QuantityMax: {inherit: false}
      Container<Single>.Item.QuantityMin: {inherit: false}

  ItemPlayerAnimations:
    path: Item/Animations
    fields:
      Animations: {merge: by-key}
      Animations.*.FirstPerson: {file: true, extension: .blockyanim, under: [Characters, NPC]}
      Animations.*.FirstPersonOverride: {file: true, extension: .blockyanim, under: [Characters, NPC]}
      Animations.*.ThirdPerson: {file: true, extension: .blockyanim, under: [Characters, NPC]}
      Animations.*.ThirdPersonFace: {file: true, extension: .blockyanim, under: [Characters, NPC]}
      Animations.*.ThirdPersonMoving: {file: true, extension: .blockyanim, under: [Characters, NPC]}
      Camera.Pitch: {inherit: false}
      Camera.Pitch.AngleRange: {inherit: false}
      Camera.Pitch.AngleRange.Max: {inherit: false}
      Camera.Pitch.AngleRange.Min: {inherit: false}
      Camera.Pitch.TargetNodes: {inherit: false}
      Camera.PositionOffset: {inherit: false}
      Camera.Yaw: {inherit: false}
      Camera.Yaw.AngleRange: {inherit: false}
      Camera.Yaw.AngleRange.Max: {inherit: false}
      Camera.Yaw.AngleRange.Min: {inherit: false}
      Camera.Yaw.TargetNodes: {inherit: false}
      PullbackConfig.LeftOffsetOverride: {inherit: false}
      PullbackConfig.LeftRotationOverride: {inherit: false}
      PullbackConfig.RightOffsetOverride: {inherit: false}
      PullbackConfig.RightRotationOverride: {inherit: false}
      WiggleWeights.Pitch: {inherit: false}
      WiggleWeights.PitchDeceleration: {inherit: false}
      WiggleWeights.Roll: {inherit: false}
      WiggleWeights.RollDeceleration: {inherit: false}
      WiggleWeights.X: {inherit: false}
      WiggleWeights.XDeceleration: {inherit: false}
      WiggleWeights.Y: {inherit: false}
      WiggleWeights.YDeceleration: {inherit: false}
      WiggleWeights.Z: {inherit: false}
      WiggleWeights.ZDeceleration: {inherit: false}

  ItemQuality:
    path: Item/Qualities
    indexed: true
    builtin: {Default: {}}
    placeholder: {}
    loads_after: [ParticleSystem]
    fields:
      BlockSlotTexture: {file: true, extension: .png, under: [UI/ItemQualities], inherit: false}
      HideFromSearch: {inherit: false}
      ItemEntityConfig: {inherit: false}
      ItemEntityConfig.ParticleSystemId: {ref: ParticleSystem, missing: error}
      ItemEntityConfig.Physics.DragCoefficient: {inherit: false}
      ItemEntityConfig.Physics.InvertedGravity: {inherit: false}
      ItemEntityConfig.Physics.Mass: {inherit: false}
      ItemTooltipArrowTexture: {file: true, extension: .png, under: [UI/ItemQualities], inherit: false}
      ItemTooltipTexture: {file: true, extension: .png, under: [UI/ItemQualities], inherit: false}
      LocalizationKey: {inherit: false}
      QualityValue: {inherit: false}
      RenderSpecialSlot: {inherit: false}
      SlotTexture: {file: true, extension: .png, under: [UI/ItemQualities], inherit: false}
      SpecialSlotTexture: {file: true, extension: .png, under: [UI/ItemQualities], inherit: false}
      TextColor: {inherit: false}
      VisibleQualityLabel: {inherit: false}

  ItemReticleConfig:
    path: Item/Reticles
    indexed: true
    builtin: {Default: {}}
    placeholder: {}
    fields:
      Base[]: {file: true, extension: .png, under: [UI/Reticles]}
      ClientEvents: {merge: replace}
      ClientEvents.*.Parts[]: {file: true, extension: .png, under: [UI/Reticles]}
      ServerEvents: {merge: replace}
      ServerEvents.*.Parts[]: {file: true, extension: .png, under: [UI/Reticles]}

  ItemSoundSet:
    path: Audio/ItemSounds
    indexed: true
    placeholder: {}
    loads_after: [SoundEvent]
    fields:
      SoundEvents: {merge: replace}
      SoundEvents.*: {ref: SoundEvent, missing: error}

  ItemToolSpec:
    path: Item/Unarmed/Gathering
    loads_after: [SoundEvent]
    fields:
      GatherType: {inherit: false}
      HitSoundLayer: {ref: SoundEvent, missing: error}
      IsIncorrect: {inherit: false}
      Power: {inherit: false}
      Quality: {inherit: false}

  MacroCommandBuilder:
    path: MacroCommands
    fields:
      Aliases: {inherit: false}
      Commands: {inherit: false}
      Description: {inherit: false}
      Name: {inherit: false}
      Parameters: {inherit: false}

  ModelAsset:
    path: Models
    builtin: {Debug: {}}
    loads_after: [ParticleSystem, SoundEvent, Trail]
    fields:
      AnimationSets: {merge: by-key}
      AnimationSets.*.Animations[].Animation: {file: true, extension: .blockyanim, under: [Characters, NPC, Equipment, VFX, Items]}
      AnimationSets.*.Animations[].SoundEventId: {ref: SoundEvent, missing: error}
      Camera.Pitch: {inherit: false}
      Camera.Pitch.AngleRange: {inherit: false}
      Camera.Pitch.AngleRange.Max: {inherit: false}
      Camera.Pitch.AngleRange.Min: {inherit: false}
      Camera.Pitch.TargetNodes: {inherit: false}
      Camera.PositionOffset: {inherit: false}
      Camera.Yaw: {inherit: false}
      Camera.Yaw.AngleRange: {inherit: false}
      Camera.Yaw.AngleRange.Max: {inherit: false}
      Camera.Yaw.AngleRange.Min: {inherit: false}
      Camera.Yaw.TargetNodes: {inherit: false}
      DefaultAttachments[].Model: {file: true, extension: .blockymodel, under: [Characters, NPC, Items, Cosmetics, Resources]}
      DefaultAttachments[].Texture: {file: true, extension: .png, under: [Characters, NPC, Items, Cosmetics, Resources]}
      HitBox.Max: {inherit: false}
      HitBox.Min: {inherit: false}
      Icon: {file: true, extension: .png, under: [Icons/ModelsGenerated, Icons/Models]}
      IconProperties.Rotation: {inherit: false}
      IconProperties.Scale: {inherit: false}
      IconProperties.Translation: {inherit: false}
      Model: {file: true, extension: .blockymodel, under: [Characters, NPC, Items, VFX]}
      Particles[].SystemId: {ref: ParticleSystem, missing: error}
      PhobiaModelAssetId: {ref: ModelAsset, missing: warn}
      PhysicsValues.DragCoefficient: {inherit: false}
      PhysicsValues.InvertedGravity: {inherit: false}
      PhysicsValues.Mass: {inherit: false}
      RandomAttachmentSets: {merge: replace}
      RandomAttachmentSets.*: {merge: replace}
      RandomAttachmentSets.*.*.Model: {file: true, extension: .blockymodel, under: [Characters, NPC, Items, Cosmetics, Resources]}
      RandomAttachmentSets.*.*.Texture: {file: true, extension: .png, under: [Characters, NPC, Items, Cosmetics, Resources]}
      Texture: {file: true, extension: .png, under: [Characters, NPC, Items, VFX]}
      Trails[].TrailId: {contains: Trail, missing: error}

  ModelVFX:
    path: Entity/ModelVFX
    indexed: true
    placeholder: {}
    fields:
      AnimationDuration: {inherit: false}
      AnimationRange: {inherit: false}
      CurveType: {inherit: false}
      EffectDirection: {inherit: false}
      HighlightColor: {inherit: false}
      HighlightThickness: {inherit: false}
      LoopOption: {inherit: false}
      NoiseScale: {inherit: false}
      NoiseScrollSpeed: {inherit: false}
      PostColor: {inherit: false}
      PostColorOpacity: {inherit: false}
      SwitchTo: {inherit: false}
      UseBloomOnHighlight: {inherit: false}
      UseProgessiveHighlight: {inherit: false}

  MovementConfig:
    path: Entity/MovementConfig
    indexed: true
    builtin: {BuiltinDefault: {}}
    placeholder: {}

  MusicContainer:
    path: Audio/MusicContainers
    indexed: true
    placeholder: {}
    loads_after: [AudioCategory, AudioState]

  NPCGroup:
    path: NPC/Groups
    indexed: true
    placeholder: {}
    fields:
      ExcludeGroups: {inherit: false}
      ExcludeRoles: {inherit: false}
      IncludeGroups: {inherit: false}
      IncludeRoles: {inherit: false}

  ObjectiveAsset:
    path: Objective/Objectives
    loads_after: [ItemDropList, Item, BlockType, ReachLocationMarkerAsset, ReputationGroup,
                  SpawnMarker, BeaconNPCSpawn, NPCGroup]

  ObjectiveLineAsset:
    path: Objective/ObjectiveLines
    loads_after: [ObjectiveAsset]
    fields:
      ObjectiveIds[]: {ref: ObjectiveAsset, missing: error}

  ObjectiveLocationMarkerAsset:
    path: Objective/ObjectiveLocationMarkers
    loads_after: [ObjectiveAsset, Environment, Weather]
    fields:
      Area: {inherit: false}
      Area<Box>.EntryBox: {inherit: false}
      Area<Box>.EntryBox.Max: {inherit: false}
      Area<Box>.EntryBox.Min: {inherit: false}
      Area<Box>.ExitBox: {inherit: false}
      Area<Box>.ExitBox.Max: {inherit: false}
      Area<Box>.ExitBox.Min: {inherit: false}
      Area<Radius>.EntryRadius: {inherit: false}
      Area<Radius>.ExitRadius: {inherit: false}
      EnvironmentIds: {inherit: false}
      EnvironmentIds[]: {ref: Environment, missing: error}
      Setup: {inherit: false}
      Setup<Objective>.ObjectiveId: {ref: ObjectiveAsset, missing: warn, inherit: false}
      Setup<ObjectiveLine>.ObjectiveLineId: {ref: ObjectiveLineAsset, missing: warn, inherit: false}
      TriggerConditions: {inherit: false}
      TriggerConditions[]<Weather>.WeatherIds[]: {ref: Weather, missing: error}

  ParticleSpawner:
    path: Particles
    extension: .particlespawner
    fields:
      CameraOffset: {inherit: false}
      EmitOffset.X: {inherit: false}
      EmitOffset.X.Max: {inherit: false}
      EmitOffset.X.Min: {inherit: false}
      EmitOffset.Y: {inherit: false}
      EmitOffset.Y.Max: {inherit: false}
      EmitOffset.Y.Min: {inherit: false}
      EmitOffset.Z: {inherit: false}
      EmitOffset.Z.Max: {inherit: false}
      EmitOffset.Z.Min: {inherit: false}
      InitialVelocity.Pitch: {inherit: false}
      InitialVelocity.Pitch.Max: {inherit: false}
      InitialVelocity.Pitch.Min: {inherit: false}
      InitialVelocity.Speed: {inherit: false}
      InitialVelocity.Speed.Max: {inherit: false}
      InitialVelocity.Speed.Min: {inherit: false}
      InitialVelocity.Yaw: {inherit: false}
      InitialVelocity.Yaw.Max: {inherit: false}
      InitialVelocity.Yaw.Min: {inherit: false}
      IntersectionHighlight.HighlightColor: {inherit: false}
      IntersectionHighlight.HighlightThreshold: {inherit: false}
      Particle.Animation: {inherit: false}
      Particle.CollisionAnimationFrame: {inherit: false}
      Particle.CollisionAnimationFrame.Color: {inherit: false}
      Particle.CollisionAnimationFrame.FrameIndex: {inherit: false}
      Particle.CollisionAnimationFrame.FrameIndex.Max: {inherit: false}
      Particle.CollisionAnimationFrame.FrameIndex.Min: {inherit: false}
      Particle.CollisionAnimationFrame.Opacity: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation.X: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation.X.Max: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation.X.Min: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation.Y: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation.Y.Max: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation.Y.Min: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation.Z: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation.Z.Max: {inherit: false}
      Particle.CollisionAnimationFrame.Rotation.Z.Min: {inherit: false}
      Particle.CollisionAnimationFrame.Scale: {inherit: false}
      Particle.CollisionAnimationFrame.Scale.X: {inherit: false}
      Particle.CollisionAnimationFrame.Scale.X.Max: {inherit: false}
      Particle.CollisionAnimationFrame.Scale.X.Min: {inherit: false}
      Particle.CollisionAnimationFrame.Scale.Y: {inherit: false}
      Particle.CollisionAnimationFrame.Scale.Y.Max: {inherit: false}
      Particle.CollisionAnimationFrame.Scale.Y.Min: {inherit: false}
      Particle.FrameSize: {inherit: false}
      Particle.FrameSize.Height: {inherit: false}
      Particle.FrameSize.Width: {inherit: false}
      Particle.InitialAnimationFrame: {inherit: false}
      Particle.InitialAnimationFrame.Color: {inherit: false}
      Particle.InitialAnimationFrame.FrameIndex: {inherit: false}
      Particle.InitialAnimationFrame.FrameIndex.Max: {inherit: false}
      Particle.InitialAnimationFrame.FrameIndex.Min: {inherit: false}
      Particle.InitialAnimationFrame.Opacity: {inherit: false}
      Particle.InitialAnimationFrame.Rotation: {inherit: false}
      Particle.InitialAnimationFrame.Rotation.X: {inherit: false}
      Particle.InitialAnimationFrame.Rotation.X.Max: {inherit: false}
      Particle.InitialAnimationFrame.Rotation.X.Min: {inherit: false}
      Particle.InitialAnimationFrame.Rotation.Y: {inherit: false}
      Particle.InitialAnimationFrame.Rotation.Y.Max: {inherit: false}
      Particle.InitialAnimationFrame.Rotation.Y.Min: {inherit: false}
      Particle.InitialAnimationFrame.Rotation.Z: {inherit: false}
      Particle.InitialAnimationFrame.Rotation.Z.Max: {inherit: false}
      Particle.InitialAnimationFrame.Rotation.Z.Min: {inherit: false}
      Particle.InitialAnimationFrame.Scale: {inherit: false}
      Particle.InitialAnimationFrame.Scale.X: {inherit: false}
      Particle.InitialAnimationFrame.Scale.X.Max: {inherit: false}
      Particle.InitialAnimationFrame.Scale.X.Min: {inherit: false}
      Particle.InitialAnimationFrame.Scale.Y: {inherit: false}
      Particle.InitialAnimationFrame.Scale.Y.Max: {inherit: false}
      Particle.InitialAnimationFrame.Scale.Y.Min: {inherit: false}
      Particle.ScaleRatioConstraint: {inherit: false}
      Particle.SoftParticles: {inherit: false}
      Particle.SoftParticlesFadeFactor: {inherit: false}
      Particle.Texture: {file: true, extension: .png, under: [Particles], inherit: false}
      Particle.UVOption: {inherit: false}
      ParticleCollision.Action: {inherit: false}
      ParticleCollision.BlockType: {inherit: false}
      ParticleCollision.ParticleRotationInfluence: {inherit: false}
      ParticleLifeSpan.Max: {inherit: false}
      ParticleLifeSpan.Min: {inherit: false}
      SpawnRate.Max: {inherit: false}
      SpawnRate.Min: {inherit: false}
      TotalParticles.Max: {inherit: false}
      TotalParticles.Min: {inherit: false}
      UVMotion.AddRandomUVOffset: {inherit: false}
      UVMotion.Scale: {inherit: false}
      UVMotion.SpeedX: {inherit: false}
      UVMotion.SpeedY: {inherit: false}
      UVMotion.Strength: {inherit: false}
      UVMotion.StrengthCurveType: {inherit: false}
      UVMotion.Texture: {file: true, extension: .png, under: [Particles], inherit: false}
      VelocityStretchMultiplier: {inherit: false}
      WaveDelay: {inherit: false}
      WaveDelay.Max: {inherit: false}
      WaveDelay.Min: {inherit: false}

  ParticleSystem:
    path: Particles
    extension: .particlesystem
    loads_after: [ParticleSpawner]
    fields:
      Spawners[].SpawnerId: {ref: ParticleSpawner, missing: error}

  PhysicalMaterial:
    path: Item/Block/PhysicalMaterials
    indexed: true
    placeholder: {}

  PortalType:
    path: PortalTypes
    fields:
      CursedItems: {inherit: false}
      Description: {inherit: false}
      Description.DescriptionTags: {inherit: false}
      Description.DisplayName: {inherit: false}
      Description.FlavorText: {inherit: false}
      Description.Objectives: {inherit: false}
      Description.SplashImage: {inherit: false}
      Description.ThemeColor: {inherit: false}
      Description.Tips: {inherit: false}
      GameplayConfig: {inherit: false}
      InstanceId: {inherit: false}
      VoidInvasionEnabled: {inherit: false}

  PositionProviderAsset:
    path: HytaleGenerator/Positions

  PrefabEditorCreationSettings:
    path: PrefabEditorCreationSettings
    fields:
      BlocksAboveSurface: {inherit: false}
      BlocksBetweenEachPrefab: {inherit: false}
      EnableWorldTicking: {inherit: false}
      Environment: {ref: Environment, missing: error, inherit: false}
      GrassTint: {inherit: false}
      LoadChildren: {inherit: false}
      LoadEntities: {inherit: false}
      PasteYLevelGoal: {inherit: false}
      PrefabAlignment: {inherit: false}
      PrefabStackingAxis: {inherit: false}
      RecursiveSearch: {inherit: false}
      RootDirectory: {inherit: false}
      RowSplitMode: {inherit: false}
      UnprocessedPrefabPaths: {inherit: false}
      WorldGenType: {inherit: false}

  PrefabListAsset:
    path: PrefabList
    fields:
      Prefabs: {inherit: false}

  Projectile:
    path: Projectiles
    loads_after: [SoundEvent, ModelAsset, ParticleSystem]
    fields:
      Appearance: {ref: ModelAsset, missing: error}
      BounceParticles.Color: {inherit: false}
      BounceParticles.PositionOffset: {inherit: false}
      BounceParticles.RotationOffset: {inherit: false}
      BounceParticles.Scale: {inherit: false}
      BounceParticles.SystemId: {ref: ParticleSystem, missing: error, inherit: false}
      BounceSoundEventId: {ref: SoundEvent, missing: error}
      DeathParticles.Color: {inherit: false}
      DeathParticles.PositionOffset: {inherit: false}
      DeathParticles.RotationOffset: {inherit: false}
      DeathParticles.Scale: {inherit: false}
      DeathParticles.SystemId: {ref: ParticleSystem, missing: error, inherit: false}
      DeathSoundEventId: {ref: SoundEvent, missing: error}
      ExplosionConfig.ItemTool.DurabilityLossBlockTypes: {inherit: false}
      ExplosionConfig.ItemTool.HitSoundLayer: {ref: SoundEvent, missing: error}
      ExplosionConfig.ItemTool.IncorrectMaterialSoundLayer: {ref: SoundEvent, missing: error}
      ExplosionConfig.ItemTool.Specs: {inherit: false}
      ExplosionConfig.ItemTool.Specs[].HitSoundLayer: {ref: SoundEvent, missing: error}
      ExplosionConfig.ItemTool.Speed: {inherit: false}
      ExplosionConfig.Knockback.Duration: {inherit: false}
      ExplosionConfig.Knockback.Force: {inherit: false}
      ExplosionConfig.Knockback.VelocityType: {inherit: false}
      ExplosionConfig.Knockback<Directional>.RelativeX: {inherit: false}
      ExplosionConfig.Knockback<Directional>.RelativeZ: {inherit: false}
      ExplosionConfig.Knockback<Directional|Point>.VelocityY: {inherit: false}
      ExplosionConfig.Knockback<Point>.OffsetX: {inherit: false}
      ExplosionConfig.Knockback<Point>.OffsetZ: {inherit: false}
      ExplosionConfig.Knockback<Point>.RotateY: {inherit: false}
      HitParticles.Color: {inherit: false}
      HitParticles.PositionOffset: {inherit: false}
      HitParticles.RotationOffset: {inherit: false}
      HitParticles.Scale: {inherit: false}
      HitParticles.SystemId: {ref: ParticleSystem, missing: error, inherit: false}
      HitSoundEventId: {ref: SoundEvent, missing: error}
      MissParticles.Color: {inherit: false}
      MissParticles.PositionOffset: {inherit: false}
      MissParticles.RotationOffset: {inherit: false}
      MissParticles.Scale: {inherit: false}
      MissParticles.SystemId: {ref: ParticleSystem, missing: error, inherit: false}
      MissSoundEventId: {ref: SoundEvent, missing: error}

  ProjectileConfig:
    path: ProjectileConfigs
    loads_after: [Interaction, SoundEvent, ModelAsset, ParticleSystem]
    fields:
      Interactions: {merge: replace}
      Interactions.*: {contains: RootInteraction, missing: warn}
      LaunchLocalSoundEventId: {ref: SoundEvent, missing: error}
      LaunchWorldSoundEventId: {ref: SoundEvent, missing: error}
      Model: {ref: ModelAsset, missing: error}
      ProjectileSoundEventId: {ref: SoundEvent, missing: error}

  PropDistributionAsset:
    path: HytaleGenerator/PropDistributions

  ReachLocationMarkerAsset:
    path: Objective/ReachLocationMarkers
    fields:
      Name: {inherit: false}
      Radius: {inherit: false}

  RepulsionConfig:
    path: Entity/Repulsion
    indexed: true
    placeholder: {}

  ReputationGroup:
    path: NPC/Reputation/Groups
    fields:
      InitialReputationValue: {inherit: false}
      NPCGroups: {inherit: false}

  ReputationRank:
    path: NPC/Reputation/Ranks
    fields:
      Attitude: {inherit: false}
      MaxValue: {inherit: false}
      MinValue: {inherit: false}

  ResourceType:
    path: Item/ResourceTypes
    fields:
      Icon: {file: true, extension: .png, under: [Icons/ResourceTypes]}

  ResponseCurve:
    path: ResponseCurves
    indexed: true
    placeholder: {}

  ReverbEffect:
    path: Audio/Reverb
    indexed: true
    builtin: {EMPTY: {}}
    placeholder: {}

  RootInteraction:
    path: Item/RootInteractions
    indexed: true
    builtin: {"*Default_Swap": {}}
    placeholder: {}
    loads_after: [Interaction]
    fields:
      Interactions[]: {contains: Interaction, missing: warn}

  ScriptedBrushAsset:
    path: ScriptedBrushes
    fields:
      Operations: {inherit: false}

  SettingsAsset:
    path: HytaleGenerator/Settings

  ShopAsset:
    path: Shops
    loads_after: [Item, ObjectiveAsset, ReputationGroup, ReputationRank]
    fields:
      Content: {inherit: false}
      Content[].Interactions[]<GiveItem>.ItemId: {ref: Item, missing: error}
      Content[].Requirements[]<Reputation>.MinRequiredRankId: {ref: ReputationRank, missing: error}
      Content[].Requirements[]<Reputation>.ReputationGroupId: {ref: ReputationGroup, missing: error}

  SoundEvent:
    path: Audio/SoundEvents
    indexed: true
    builtin: {EMPTY: {}}
    placeholder: {}
    loads_after: [AudioCategory, AudioState]
    fields:
      AudioCategory: {ref: AudioCategory, missing: error}
      Layers[].Files[]: {file: true, extension: .ogg, under: [Sounds]}

  SoundSet:
    path: Audio/SoundSets
    indexed: true
    builtin: {EMPTY: {}}
    placeholder: {}
    loads_after: [SoundEvent]
    fields:
      SoundEvents: {merge: replace}
      SoundEvents.*: {ref: SoundEvent, missing: error}

  SpawnMarker:
    path: NPC/Spawn/Markers
    loads_after: [FlockAsset, ModelAsset]
    fields:
      Model: {ref: ModelAsset, missing: error}
      NPCs[].Flock: {contains: FlockAsset, missing: error}

  SpawnSuppression:
    path: NPC/Spawn/Suppression
    indexed: true
    placeholder: {}
    loads_after: [NPCGroup]
    fields:
      SuppressedGroups[]: {ref: NPCGroup, missing: error}

  TagPattern:
    path: TagPatterns
    indexed: true
    placeholder: {}
    fields:
      <And|Or>.Patterns: {inherit: false}
      <Equals>.Tag: {inherit: false}
      <Not>.Pattern: {inherit: false}

  Trail:
    path: Entity/Trails
    fields:
      Animation.FrameRange.Max: {inherit: false}
      Animation.FrameRange.Min: {inherit: false}
      IntersectionHighlight.HighlightColor: {inherit: false}
      IntersectionHighlight.HighlightThreshold: {inherit: false}
      TexturePath: {file: true, extension: .png, under: [Trails]}

  TriggerEffectAsset:
    path: TriggerVolumes/Effects

  UnarmedInteractions:
    path: Item/Unarmed/Interactions
    loads_after: [RootInteraction]
    fields:
      Interactions: {merge: replace}
      Interactions.*: {contains: RootInteraction, missing: error}

  ViewBobbing:
    path: Camera/ViewBobbing

  Weather:
    path: Weathers
    indexed: true
    builtin: {Unknown: {}}
    placeholder: Unknown
    loads_after: [ParticleSystem]
    fields:
      Clouds[].Texture: {file: true, extension: .png, under: [Sky]}
      Moons[].Texture: {file: true, extension: .png, under: [Sky]}
      ScreenEffect: {file: true, extension: .png, under: [ScreenEffects]}
      Stars: {file: true, extension: .png, under: [Sky]}

  WordList:
    path: WordLists

  WorldNPCSpawn:
    path: NPC/Spawn/World
    indexed: true
    placeholder: {}
    loads_after: [Environment, BlockSet, FlockAsset]
    fields:
      Environments[]: {ref: Environment, missing: error}
      NPCs[].Flock: {contains: FlockAsset, missing: error}
      NPCs[].SpawnBlockSet: {ref: BlockSet, missing: error}

  WorldStructureAsset:
    path: HytaleGenerator/WorldStructures
