Spiral {
  Angle 4
  Axiom X
  X=D\30@.9X
}
