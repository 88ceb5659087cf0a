#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;

layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec2 out_uv;
layout(location = 3) out vec4 out_color;

void main()
{
    float sine = sin(draw.uv_rotation);
    float cosine = cos(draw.uv_rotation);
    out_uv = mat2(cosine, -sine, sine, cosine) * (uv * draw.uv_scale) + draw.uv_offset;
    out_color = draw.has_colors ? draw.base_color * color : draw.base_color;
    out_normal = transpose(inverse(mat3(draw.placement))) * normal;
    out_position = (draw.placement * vec4(position, 1)).xyz;
    // In Vulkan, y points down and depth goes from 0 to 1.
    gl_Position = vec4(out_position.x, -out_position.y, 0.5 - 0.5 * out_position.z, 1);
    gl_PointSize = 1;
}
