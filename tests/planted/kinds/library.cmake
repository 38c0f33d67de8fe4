set(names codec/dec32be codec/dec64be codec/enc32be codec/enc64be hash/sha2big hash/sha2small
  kdf/hkdf mac/hmac
)
list(TRANSFORM names REPLACE ".+" "src/\\0.c")
cipherbench_library(bearssl SOURCES ${names} INCLUDES inc src)
