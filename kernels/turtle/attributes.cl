// attributes: the turtle's state other than its pose: step scale, width, colour and tropism elasticity.

TurtleAttributes make_identity_attributes() {
  const TurtleAttributes attributes = {1, 0, 1, 0, 0, 0, 0, false};
  return attributes;
}

DoubleFloat4 get_scale(TurtleAttributes attributes) {
  return make_double_float((float4)attributes.scale, (float4)attributes.scale_low);
}

TurtleAttributes multiply_scale(TurtleAttributes attributes, DoubleFloat4 factor) {
  const DoubleFloat4 scale = df_normalise(df_multiply(get_scale(attributes), factor));
  attributes.scale = scale.high.x;
  attributes.scale_low = scale.low.x;
  return attributes;
}

// A factor below 1 is treated as the exact inverse of its float inverse, so that "(1/3) and "(3) cancel
// however often they occur.
DoubleFloat4 compute_step_factor(float parameter) {
  if (!(fabs(parameter) < 1 && fabs(parameter) > 1e-30f))
    return make_double_float((float4)parameter, (float4)0);
  const float inverse = divide_exactly(1, parameter);
  return make_double_float((float4)parameter, (float4)(fma(-parameter, inverse, 1.0f) / inverse));
}

// A factor of 0 sets the width, even if it was infinite.
TurtleAttributes transform_width(TurtleAttributes attributes, float factor, float added) {
  attributes.width_factor = factor == 0 ? 0 : attributes.width_factor * factor;
  attributes.width_offset = factor == 0 ? added : attributes.width_offset * factor + added;
  return attributes;
}

float get_width(TurtleAttributes attributes) {
  return max(attributes.width_factor + attributes.width_offset, 0.0f);
}

// Ignores elasticity and absolute scales: those use the branch walk, which composes no states.
TurtleAttributes compose_attributes(TurtleAttributes attributes, TurtleAttributes change) {
  attributes = transform_width(multiply_scale(attributes, get_scale(change)), change.width_factor,
                               change.width_offset);
  attributes.palette_index =
      change.palette_index + (change.is_colour_absolute ? 0 : attributes.palette_index);
  if (change.is_colour_absolute) attributes.material = change.material;
  attributes.is_colour_absolute |= change.is_colour_absolute;
  return attributes;
}

int to_palette_index(float value) { return (int)clamp(value, -8e6f, 8e6f); }

TurtleAttributes set_colour(TurtleAttributes attributes, uint count, global const float* parameters) {
  attributes.is_colour_absolute = true;
  attributes.palette_index = count < 3 ? to_palette_index(floor(parameters[0])) : 0;
  attributes.material = count < 3 ? 0 : material_is_rgb;
  for (uint channel = 0; channel < 3 && count >= 3; ++channel) {
    attributes.material |= (uint)round(clamp(parameters[channel], 0.0f, 255.0f)) << 8 * channel;
  }
  return attributes;
}

// For the command kinds in [kind_scale, kind_vertex).
INLINE TurtleAttributes update_attributes(TurtleAttributes attributes,
                                          global const PackedTurtleCommand* command,
                                          global const float* parameters) {
  const uint kind = command->kind;
  const uint count = command->parameter_count;
  const float4 amount =
      count > 0 ? (float4)(command->is_reversed ? -parameters[0] : parameters[0], 0, 0, 0) : command->amount;
  if (kind == kind_set_scale) {
    attributes.scale = 1;
    attributes.scale_low = 0;
  }
  if (kind == kind_scale && count > 0) return multiply_scale(attributes, compute_step_factor(amount.x));
  if (kind == kind_scale || kind == kind_set_scale) return multiply_scale(attributes, df_unpack(amount));
  if (kind == kind_width)
    return count > 0 ? transform_width(attributes, 0, amount.x) : transform_width(attributes, amount.x, 0);
  if (kind == kind_add_width) return transform_width(attributes, 1, amount.x);
  if (kind == kind_colour && count > 0) return set_colour(attributes, count, parameters);
  if (kind == kind_colour || kind == kind_add_colour) attributes.palette_index += to_palette_index(amount.x);
  if (kind == kind_elasticity) attributes.elasticity = amount.x;
  if (kind == kind_add_elasticity) attributes.elasticity += amount.x;
  return attributes;
}

uint pack_material(TurtleAttributes attributes, uint shape) {
  const int index = clamp(attributes.palette_index, -(1 << 23), (1 << 23) - 1);
  return (attributes.material != 0 ? attributes.material : index & material_value_mask) |
         shape << material_shape_shift;
}
