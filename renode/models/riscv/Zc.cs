// Zcb and Zcmp: the short instructions that newer compilers use on the RP2350.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Linq;

    internal static class Zcb
    {
        // Returns the 32-bit instruction that this one is short for, or 0, which is none.
        public static uint Expand(uint code)
        {
            var (high, low) = (8 + code.Bits(9, 7), 8 + code.Bits(4, 2));
            var (byteOffset, halfOffset) = (code.Bits(5, 5) << 1 | code.Bits(6, 6), code.Bits(5, 5) << 1);
            return (code.Bits(1, 0), code.Bits(15, 10), code.Bits(6, 2)) switch
            {
                (0, 0x20, _) => Compressed.Immediate(Opcode.Load, 4, low, high, byteOffset),
                (0, 0x21, _) => Compressed.Immediate(Opcode.Load, code.Bit(6) ? 1u : 5u, low, high, halfOffset),
                (0, 0x22, _) => Compressed.Immediate(Opcode.Store, 0, byteOffset, high, low),
                (0, 0x23, < 16) => Compressed.Immediate(Opcode.Store, 1, halfOffset, high, low),
                (1, 0x27, >= 16 and < 24) => Compressed.Immediate(Opcode.Register, 0, high, high, 0x20 | low), // MUL
                (1, 0x27, 24) => Compressed.Immediate(Opcode.Immediate, 7, high, high, 0xFF), // ZEXT.B
                (1, 0x27, 25) => Compressed.Immediate(Opcode.Immediate, 1, high, high, 0x604), // SEXT.B
                (1, 0x27, 26) => Compressed.Immediate(Opcode.Register, 4, high, high, 0x080), // ZEXT.H
                (1, 0x27, 27) => Compressed.Immediate(Opcode.Immediate, 1, high, high, 0x605), // SEXT.H
                (1, 0x27, 29) => Compressed.Immediate(Opcode.Immediate, 4, high, high, 0xFFF), // NOT
                _ => 0,
            };
        }
    }

    // Each of these stands for a sequence of instructions.
    internal readonly struct Zcmp
    {
        public Zcmp(uint code) => this.code = code;

        public bool IsPushOrPop => (code & 0xF903) == 0xB802 && code.Bits(7, 4) >= 4;

        public bool IsMove => (code & 0xFC23) == 0xAC22;

        public bool Pushes => code.Bits(10, 9) == 0;

        public bool Returns => code.Bit(10);

        public bool ClearsResult => code.Bits(10, 9) == 2;

        // RA, then the saved registers from S0. They lie in this order, the last at the frame's top.
        public int[] Registers => Enumerable.Range(0, code.Bits(7, 4) == 15 ? 12 : (int)code.Bits(7, 4) - 4).Select(Saved).Prepend(1).ToArray();

        public uint FrameBytes => ((uint)Registers.Length * 4 + 15) / 16 * 16 + 16 * code.Bits(3, 2);

        // A0 and A1, to or from two saved registers.
        public (int From, int To) Move(int index)
        {
            var (argument, saved) = (10 + index, Saved((int)(index == 0 ? code.Bits(9, 7) : code.Bits(4, 2))));
            return code.Bit(6) ? (saved, argument) : (argument, saved);
        }

        private static int Saved(int index) => index < 2 ? 8 + index : 16 + index;

        private readonly uint code;
    }
}
