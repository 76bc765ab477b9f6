web:
  cpus: 1
  mem: 2048
  instances: 12
  bounce_margin_factor: 1
api:
  cpus: 1
  mem: 2048
  instances: 8
  bounce_margin_factor: 1
worker:
  cpus: 1
  mem: 2048
  instances: 4
  bounce_margin_factor: 1
