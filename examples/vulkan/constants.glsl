// As struct constants in pipelines.h.
layout(push_constant) uniform Constants {
    mat4 placement;
    vec4 base_color;
    vec2 uv_scale;
    vec2 uv_offset;
    float uv_rotation;
    float alpha_cutoff;
    bool has_texture;
    bool has_colors;
    bool has_normals;
    bool is_lit;
} draw;
