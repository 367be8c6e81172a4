  .section .rodata
  .globl assembled
  .hidden assembled
assembled:
  .byte 255
  .section .note.GNU-stack, "", %progbits
