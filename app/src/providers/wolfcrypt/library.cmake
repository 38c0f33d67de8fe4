# The wolfcrypt-asm folder builds it with this too, and adds its assembly.
set(names aes camellia chacha chacha20_poly1305 cmac des3 hmac poly1305 sha256 sha512)
list(TRANSFORM names REPLACE ".+" "wolfcrypt/src/\\0.c")
# Only some releases have these.
file(GLOB newer ${library_dir}/wolfcrypt/src/ascon.c)
cipherbench_library(wolfcrypt SOURCES ${names} ${newer} ${wolfcrypt_assembly}
  INCLUDES ${CMAKE_CURRENT_LIST_DIR} ${library_dir} DEFINES WOLFSSL_USER_SETTINGS ${wolfcrypt_macros}
)
