name: cipherbench
build:
  settings:
    board_root: .
    module_ext_root: boards/renode
samples:
  - app
