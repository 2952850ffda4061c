title: Newton's cradle
description: One ball in, one ball out. As in the toy, the balls hang a hair apart, so each impact is between two.
kind: world
duration: 2.5
view: {center: [0, 0.55], width: 2.8, height: 1.4}
objects:
  - {type: disc, name: first, radius: 0.1, restitution: 1, friction: 0,
     position: [-0.404 - sin(0.9), 1.1 - cos(0.9)]}
  - {type: disc, name: ball, radius: 0.1, restitution: 1, friction: 0,
     position: [-0.202, 0.1], repeat: {grid: [4, 1], spacing: [0.202, 0]}}
  - {type: distance, between: [first], anchor_b: [-0.404, 1.1]}
  - {type: distance, between: [ball.0], anchor_b: [-0.202, 1.1]}
  - {type: distance, between: [ball.1], anchor_b: [0, 1.1]}
  - {type: distance, between: [ball.2], anchor_b: [0.202, 1.1]}
  - {type: distance, between: [ball.3], anchor_b: [0.404, 1.1]}
