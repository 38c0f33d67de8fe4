/* Gives the right answer, and leaves r9 changed. */
	.syntax unified
	.thumb
	.text
	.global planted_clobber
	.type planted_clobber, %function
planted_clobber:
	push {r4, lr}
	bl right_crypt
	mov r9, r0
	pop {r4, pc}
