Square {
  Angle 4
  Axiom F+F+F+F
}

Bush {
  Angle 14
  Axiom F
  F=F[+F]F[-F]
}
