# The workspace for cipherbench: `west init -m URL`, then `west update --narrow -o=--depth=1`.
manifest:
  version: "1.0"

  self:
    path: cipherbench
    west-commands: zephyr/west-commands.yml

  remotes:
    - name: zephyrproject-rtos
      url-base: https://github.com/zephyrproject-rtos

  projects:
    # 4.3 is the last release whose Mbed TLS has DES and public low-level cipher calls.
    - name: zephyr
      remote: zephyrproject-rtos
      revision: v4.3.0
      clone-depth: 1
      import:
        # For another vendor's board, add its HAL here and run `west update`.
        name-allowlist:
          - cmsis_6     # core registers of every Cortex-M
          - hal_nordic  # nRF52840 and its ECB engine
          - hal_stm32   # STM32F439, STM32G071, STM32U5A5, and their AES engines
          - mbedtls     # the mbedtls provider

    # The tinycrypt provider. Zephyr's own manifest dropped it in 4.3.
    - name: tinycrypt
      remote: zephyrproject-rtos
      revision: 1012a3ebee18c15ede5efc8332ee2fc37817670f
      path: modules/crypto/tinycrypt
      clone-depth: 1
