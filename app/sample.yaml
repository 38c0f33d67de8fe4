sample:
  name: cipherbench
  description: Verified symmetric-crypto benchmarks
tests:
  cipherbench.benchmark:
    tags:
      - crypto
      - benchmark
    # No platform_allow: any board in a hardware map can run this.
    integration_platforms:
      - mps2/an385
      - nrf52840dk/nrf52840/renode
      - nucleo_f439zi/stm32f439xx/renode
      - nucleo_g071rb/stm32g071xx/renode
      - nucleo_u5a5zj_q/stm32u5a5xx/renode
    timeout: 240
    harness: console
    harness_config:
      # Records never fail a run. This line does: it comes last, and only if every case passed.
      type: one_line
      regex:
        - "cipherbench: PASS"
      record:
        regex:
          # The whole record, which `cipherbench import` reads, and a row's main fields beside it.
          - >-
            (?P<record>CB1 \w+ [1-9]\d* (?:row case=(?P<case>\S+) size=(?P<size>\d+)
            .*?status=(?P<status>\w+)(?: ticks=(?P<ticks>\S+) empty=(?P<empty>\d+))?)?.* #\w{8})
