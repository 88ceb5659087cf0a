# The component types of the Helios engine, and the two markers that a world knows.
components:
  Transform:
    defaults: {position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1]}
    schema:
      description: Relative to the parent. `rotation` is a quaternion
      properties:
        position: &vector {type: array, items: &number {type: number}, minItems: 3, maxItems: 3}
        rotation: {type: array, items: *number, minItems: 4, maxItems: 4}
        scale: *vector
  MeshRenderer:
    defaults: {mesh_path: "", material_path: "", flags: 3, sort_order: 0}
    files: [mesh_path, material_path]
    schema:
      description: Flag 1 casts shadows, and 2 receives them
      properties:
        mesh_path: &text {type: string}
        material_path: *text
        flags: &flags {type: integer, minimum: 0}
        sort_order: &integer {type: integer}
  Camera:
    defaults: {projection: Perspective, fov_degrees: 60, near_plane: 0.1, far_plane: 1000, ortho_size: 10, order: 0,
               viewport_x: 0, viewport_y: 0, viewport_w: 1, viewport_h: 1, clear_mode: SolidColor, render_schedule: ""}
    aliases: {fov: fov_degrees, near: near_plane, far: far_plane}
    schema:
      description: Or `Orthographic`, and the `clear_mode` `None`. `fov`, `near` and `far` are accepted too
      properties:
        projection: {enum: [Perspective, Orthographic]}
        fov_degrees: *number
        near_plane: *number
        far_plane: *number
        ortho_size: *number
        order: *integer
        viewport_x: *number
        viewport_y: *number
        viewport_w: *number
        viewport_h: *number
        clear_mode: {enum: [SolidColor, None]}
        render_schedule: *text
  ActiveCamera:
    schema: {description: A marker}
  PointLight:
    defaults: {color: [1, 1, 1], intensity: 1, radius: 10}
    schema:
      properties: {color: *vector, intensity: *number, radius: *number}
  DirectionalLight:
    defaults: {color: [1, 1, 1], intensity: 1}
    schema:
      properties: {color: *vector, intensity: *number}
  RigidBody:
    defaults: {body_type: Dynamic, mass: 1, friction: 0.5, restitution: 0.3, flags: 1}
    schema:
      description: Or `Static` or `Kinematic`. Flag 1 is gravity
      properties:
        body_type: {enum: [Dynamic, Static, Kinematic]}
        mass: *number
        friction: *number
        restitution: *number
        flags: *flags
  BoxCollider:
    defaults: {half_extents: [0.5, 0.5, 0.5], offset: [0, 0, 0], flags: 0}
    schema:
      description: Flag 1 makes it a trigger
      properties: {half_extents: *vector, offset: *vector, flags: *flags}
  SphereCollider:
    defaults: {radius: 0.5, offset: [0, 0, 0], flags: 0}
    schema:
      description: Flag 1 makes it a trigger
      properties: {radius: *number, offset: *vector, flags: *flags}
  AudioSource:
    defaults: {volume: 1, pitch: 1, flags: 0}
    schema:
      description: Flag 1 loops, and 2 plays at the start
      properties: {volume: *number, pitch: *number, flags: *flags}
  RenderLayers:
    defaults: {mask: 1}
    schema:
      properties: {mask: *flags}
  SceneRoot:
    defaults: {scene_name: "", scene_path: ""}
    schema:
      description: The root of a scene or sub-scene
      properties: {scene_name: *text, scene_path: *text}
  Script:
    defaults: {class: ""}
    schema:
      properties: {class: *text}
  Tag:
    defaults: {name: ""}
    schema:
      description: Names an entry that has no `name`
      properties: {name: *text}
  Persistent:
    schema: {description: A marker. `SCENE.LOAD` spares the entity}
  EditorOnly:
    schema: {description: A marker. `SCENE.LOAD` spares the entity}
