title: Trojan asteroids
description: >
  Two swarms share Jupiter's orbit, a sixth of a turn ahead and behind, and sway about those points
  without ever meeting the planet. In astronomical units, years and solar masses.
kind: gravity
G: 4*pi^2
method: blanes-moan6
dt: 0.25
duration: 300
bodies:
  - {name: sun, mass: 1, position: [0, 0], velocity: [0, -0.00263]}
  - {name: jupiter, mass: 1/1047.35, orbit: {around: sun, a: 5.2}}
  - name: greek
    mass: 0
    generate: {shape: disc, around: sun, count: 30, seed: 1, radius: [5.17, 5.23], angle: [0.85, 1.3]}
  - name: trojan
    mass: 0
    generate: {shape: disc, around: sun, count: 30, seed: 2, radius: [5.17, 5.23], angle: [-1.3, -0.85]}
