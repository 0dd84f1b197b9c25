// Square panels on any surface, whatever its UVs, and darker towards the foot of a wall.
shader_type spatial;

uniform vec3 top : source_color;
uniform vec3 side : source_color;
uniform float size = 2.0;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(normalize(mat3(MODEL_MATRIX) * NORMAL));
}

void fragment() {
	vec2 at = (facing.y > 0.5 ? place.xz : facing.x > 0.5 ? place.zy : place.xy) / size + 0.003;
	vec2 edge = abs(fract(at - 0.5) - 0.5) / max(fwidth(at), vec2(0.008));
	float seam = 1.0 - min(min(edge.x, edge.y), 1.0);
	float shade = 0.95 + 0.05 * fract(sin(dot(floor(at), vec2(12.9, 78.2))) * 437.5);
	vec3 colour = facing.y > 0.5 ? top : side * mix(0.78, 1.0, clamp(place.y / 1.5, 0.0, 1.0));
	ALBEDO = colour * shade * (1.0 - 0.16 * seam);
	ROUGHNESS = 0.9;
}
