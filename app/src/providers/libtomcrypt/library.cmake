set(names
  ciphers/aes/aes ciphers/blowfish ciphers/camellia ciphers/des ciphers/kseed ciphers/twofish/twofish
  misc/burn_stack misc/compare_testvector misc/mem_neq misc/zeromem misc/crypt/crypt_argchk
  misc/crypt/crypt_cipher_descriptor misc/crypt/crypt_cipher_is_valid misc/crypt/crypt_register_cipher
)
foreach(mode ecb cbc cfb ctr ofb)
  foreach(call start setiv encrypt decrypt)
    list(APPEND names modes/${mode}/${mode}_${call})
  endforeach()
endforeach()
list(REMOVE_ITEM names modes/ecb/ecb_setiv)
foreach(call add_aad add_iv done gf_mult init mult_h process reset)
  list(APPEND names encauth/gcm/gcm_${call})
endforeach()
foreach(call add_aad add_nonce done init memory process)
  list(APPEND names encauth/ccm/ccm_${call})
endforeach()
foreach(call add_aad decrypt done encrypt init setiv)
  list(APPEND names encauth/chachapoly/chacha20poly1305_${call})
endforeach()
foreach(call crypt done ivctr32 ivctr64 keystream setup)
  list(APPEND names stream/chacha/chacha_${call})
endforeach()
list(APPEND names hashes/sha2/sha256 mac/poly1305/poly1305 mac/omac/omac_done mac/omac/omac_init
  mac/omac/omac_process hashes/sha2/sha384 hashes/sha2/sha512 hashes/helper/hash_memory
  mac/hmac/hmac_done mac/hmac/hmac_init mac/hmac/hmac_memory mac/hmac/hmac_process misc/hkdf/hkdf
  misc/crypt/crypt_hash_descriptor misc/crypt/crypt_hash_is_valid misc/crypt/crypt_register_hash
)
list(TRANSFORM names REPLACE ".+" "src/\\0.c")
cipherbench_library(libtomcrypt
  SOURCES ${names}
  INCLUDES ${library_dir}/src/headers
  DEFINES LTC_SOURCE
  HEADERS ${folder}/cipherbench_libtomcrypt.h
)
