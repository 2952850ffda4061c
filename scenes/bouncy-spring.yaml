title: A bouncy spring
description: A panel slides to 100, is sent back to 30 while still swinging, and comes to rest.
kind: spring
duration: 3
from: 0
to: 100 - 70*(t >= 1)
jumps: true
period: 0.5
bounce: 0.7
settle_within: 0.1
