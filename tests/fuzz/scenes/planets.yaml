kind: gravity
duration: 1
dt: 0.1
G: 1
method: wisdom-holman
collisions: stop
escape: {distance: 9, action: stop}
bodies:
  - {name: sun, mass: 1, radius: 0.1, position: [0, 0, 0]}
  - {name: inner, mass: 0.001, orbit: {around: sun, a: 1, e: 0.2, i: 0.1, node: 1, mean_anomaly: 2}}
  - {name: visitor, mass: 0, orbit: {around: sun, q: 2, e: 1.5, argument: 1, true_anomaly: -1}}
