set(names symcipher/aes_ct symcipher/aes_ct_enc symcipher/aes_ct_cbcenc symcipher/aes_ct_ctr
  aead/gcm hash/ghash_ctmul
)
list(TRANSFORM names REPLACE ".+" "src/\\0.c")
cipherbench_library(bearssl SOURCES ${names} INCLUDES inc src)
