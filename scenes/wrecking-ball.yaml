title: A wrecking ball
description: Half a tonne on a rope of 2 kg swings through a tower.
kind: world
duration: 3.75
view: {center: [2.4, 3.5], width: 18.4, height: 8}
colliders:
  - {type: plane, point: [0, 0], normal: [0, 1]}
objects:
  - {type: rope, name: cable, from: [0, 7], to: [-5.2*sin(1.3), 7 - 5.2*cos(1.3)], links: 20, pin: [0]}
  - {type: disc, name: ball, radius: 0.6, mass: 500, position: [-5.8*sin(1.3), 7 - 5.8*cos(1.3)]}
  - {type: anchor, body: ball, particles: [cable.20]}
  - {type: box, name: brick, size: [0.5, 0.4], mass: 6, position: [1.6, 0.2],
     repeat: {grid: [4, 11], spacing: [0.51, 0.4]}}
