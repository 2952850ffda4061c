{kind: spring, duration: 1, dt: 0.1, from: 1, velocity: 2, to: 3*t, frequency: 2, ratio: 0.5, max_speed: 4}
