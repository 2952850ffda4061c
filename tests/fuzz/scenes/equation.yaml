kind: equation
duration: 1
method: dopri5
tolerance: 1e-6
parameters: {k: 4, c: 0.1*k}
variables:
  x: &still {position: 1, velocity: 0, acceleration: -k*x - c*vx}
  y: {<<: *still, acceleration: "-if(y > 0, y, 2*y) + sin(t)"}
energy: vx^2/2 + k*x^2/2
stop_when: x < 0.99
