#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

// The texture's descriptor, within its page.
layout(constant_id = 0) const uint ELEMENT = 0;
layout(set = 0, binding = 0) uniform texture2D page[16];
layout(set = 1, binding = 0) uniform sampler way;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;

layout(location = 0) out vec4 result;

const vec3 TO_LIGHT = normalize(vec3(-0.4, 0.7, 0.6));

void main()
{
    result = draw.has_texture ? color * texture(sampler2D(page[ELEMENT], way), uv) : color;
    // glTF shades a primitive without normals flat.
    vec3 facing = draw.has_normals ? (gl_FrontFacing ? normal : -normal) : cross(dFdy(position), dFdx(position));
    if (draw.is_lit)
        result.rgb *= 0.25 + 0.75 * max(dot(normalize(facing), TO_LIGHT), 0);
    if (result.a < draw.alpha_cutoff)
        discard;
}
