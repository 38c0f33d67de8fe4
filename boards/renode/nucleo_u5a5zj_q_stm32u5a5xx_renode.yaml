identifier: nucleo_u5a5zj_q/stm32u5a5xx/renode
name: Nucleo U5A5ZJ-Q in Renode
type: sim
arch: arm
ram: 2496
flash: 4096
simulation:
  - name: renode
    exec: renode
toolchain:
  - zephyr
  - gnuarmemb
  - cross-compile
