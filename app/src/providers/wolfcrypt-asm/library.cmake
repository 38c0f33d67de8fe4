# In 5.7 the C that calls the assembly is in the armv8 files, and there is no ChaCha20 or Poly1305.
set(port ${library_dir}/wolfcrypt/src/port/arm)
file(GLOB wolfcrypt_assembly ${port}/armv8-aes.c ${port}/armv8-sha256.c ${port}/thumb2-aes-asm.S
  ${port}/thumb2-chacha-asm.S ${port}/thumb2-poly1305-asm.S ${port}/thumb2-sha256-asm.S
  ${port}/armv8-sha512.c ${port}/thumb2-sha512-asm.S
)
set(wolfcrypt_macros CB_WOLFCRYPT_ASM)
include(${folder}/../wolfcrypt/library.cmake)
