tests:
  cipherbench.harness:
    tags:
      - crypto
    platform_allow:
      - native_sim
      - native_sim/native/64
    integration_platforms:
      - native_sim
