set(names aes_common aes_ct des_ct des_support des_tab)
foreach(part cbcdec cbcenc ctr ctrcbc dec enc)
  list(APPEND names aes_big_${part} aes_ct_${part} aes_small_${part})
endforeach()
foreach(part cbcdec cbcenc)
  list(APPEND names des_ct_${part} des_tab_${part})
endforeach()
list(TRANSFORM names PREPEND symcipher/)
list(APPEND names aead/ccm aead/gcm codec/dec32be hash/ghash_ctmul hash/ghash_ctmul32 hash/ghash_ctmul64)
list(APPEND names codec/enc32be hash/sha2small symcipher/chacha20_ct symcipher/poly1305_ctmul
  symcipher/poly1305_ctmul32 symcipher/poly1305_ctmulq
  codec/dec64be codec/enc64be hash/sha2big kdf/hkdf mac/hmac
)
list(TRANSFORM names REPLACE ".+" "src/\\0.c")
cipherbench_library(bearssl SOURCES ${names} INCLUDES ${library_dir}/inc ${library_dir}/src)
