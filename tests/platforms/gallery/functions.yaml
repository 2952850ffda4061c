title: Every function of an expression, and its derivative
kind: equation
method: dop853
duration: 5
parameters: {tiny: 1.2345678901234567e-5, huge: 6.02214076e23}
potential: >
  x^4 + y^4 + sqrt(1 + x^2) + cbrt(2 + y^2) + exp(x/3) + log(2 + x^2) + log2(2 + y^2) + log10(huge + x^2)
  + sin(x*y) + cos(x - y) + tan(sin(x)) + asin(sin(x)/2) + acos(cos(y)/2) + atan(y) + atan2(x, 2 + y^2)
  + sinh(x/2) + cosh(y) + tanh(x) + pow(1 + y^2, 0.3) + hypot(x, y, 1) + abs(x + 9) + min(x, 9) + max(y, -9)
  + tiny * (floor(x) + ceil(y) + round(x) + sign(y) + mod(x + 5, 100) + clamp(x, -9, 9) + if(x < 9, y, 0))
variables:
  x: {position: 0.7, velocity: -0.1}
  y: {position: -1/3, velocity: 1}
