shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never;

uniform sampler2D paint : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
uniform vec3 colour;
uniform float opacity;
uniform float turned;
uniform float fade;
// How far the mesh instance was moved in the world, only to be sorted.
uniform vec3 shift;

void vertex() {
	MODELVIEW_MATRIX[3] -= VIEW_MATRIX * vec4(shift, 0.0);
}

void fragment() {
	vec4 texel = texture(paint, UV);
	float reach = (opacity < 1.0 ? UV2.y : UV2.x);
	ALBEDO = texel.rgb * colour;
	ALPHA = texel.a * opacity * clamp((reach - turned) / fade, 0.0, 1.0);
}
