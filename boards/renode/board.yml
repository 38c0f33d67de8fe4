# Variants that give the same image as the plain board, and that Twister runs in Renode.
boards:
  - extend: nrf52840dk
    variants:
      - name: renode
        qualifier: nrf52840
  - extend: nrf52833dk
    variants:
      - name: renode
        qualifier: nrf52833
  - extend: nucleo_f439zi
    variants:
      - name: renode
        qualifier: stm32f439xx
  - extend: nucleo_g071rb
    variants:
      - name: renode
        qualifier: stm32g071xx
  - extend: nucleo_u5a5zj_q
    variants:
      - name: renode
        qualifier: stm32u5a5xx
