kind: emitter
duration: 1
dt: 0.1
rate: 20
per_distance: 2
bursts: [{time: 0.1, count: 3}]
emit_for: 0.2
loop: true
prewarm: 0.3
life: [0.1, 0.5]
capacity: 16
path: [2*t, 0, 0]
source: cone
cone_angle: 0.5
speed: [1, 2]
gravity: [0, -9, 0]
drag: 0.5
attractors: [{position: [0, 1, 0], strength: 1, radius: 0.1}]
planes: [{point: [0, -0.1, 0], normal: [0, 1, 0], restitution: 0.5, friction: 0.1}]
max_substep: 0.05
