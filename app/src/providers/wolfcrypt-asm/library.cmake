# wolfCrypt again, with its Thumb-2 assembly.
cipherbench_library(wolfcrypt_asm
  SOURCES wolfcrypt/src/aes.c wolfcrypt/src/port/arm/armv8-aes.c
    wolfcrypt/src/port/arm/thumb2-aes-asm.S
  INCLUDES ${folder}/../wolfcrypt ${library_dir}
  DEFINES WOLFSSL_USER_SETTINGS CB_WOLFCRYPT_ASM
)
