// Which registers and flags a decoded Thumb instruction reads, and whether its result needs a
// second execute stage. Only a pipeline with interlocks between its stages looks at this.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using static InstructionKind;

    internal static class Dataflow
    {
        public static void Describe(Instruction it)
        {
            if(it.Kind is Alu or MultiplyAccumulate or LongMultiply or Divide)
            {
                if(it.SizeBytes == 2)
                {
                    Narrow(it);
                }
                else
                {
                    Wide(it);
                }
            }
            else
            {
                var testsRegister = it.Kind == CompareBranch ? 1u << (int)(it.Encoding & 7) : 0;
                it.Reads = (it.AddressRegisters | testsRegister) & ~Instruction.Pc;
                it.ResultIsLate = it.Kind == Float && it.Count == 1;
                it.ReadsFlags = it.Kind == Branch && it.Conditional;
            }
        }

        private static void Narrow(Instruction it)
        {
            var code = it.Encoding;
            uint Low(int position) => 1u << (int)code.Bits(position + 2, position);
            it.SetsFlags = code < 0x4400 || code >> 8 == 0x45;
            it.Reads = (code >> 10) switch
            {
                6 => Low(3) | Low(6),
                < 8 => Low(3),
                8 or 9 => 0,
                < 16 => Low(8),
                // RSB and MVN have one source.
                16 => Low(3) | (code.Bits(9, 6) is 9 or 15 ? 0 : Low(0)),
                17 => code.Register(3) | (code.Bits(9, 8) == 2 ? 0 : 1u << (int)(code.Bits(7, 7) << 3 | code & 7)),
                40 or 41 => 0,
                _ => code >> 8 is 0xB2 or 0xBA ? Low(3) : Instruction.Sp,
            };
            it.ReadsFlags = code >> 6 is 0x105 or 0x106;
            it.ResultIsLate = it.FlagsHold = code >> 6 == 0x10D;
        }

        private static void Wide(Instruction it)
        {
            var code = it.Encoding;
            var (n, m) = (code.Register(16) & ~Instruction.Pc, code.Register(0));
            var operation = code.Bits(24, 21);
            switch(code >> 25)
            {
            case 0x75:
                // A shift alone, which is a MOV with no first operand, needs one stage.
                var shifts = (code & 0x70F0) != 0 && !(operation == 2 && n == 0);
                (it.Reads, it.SetsFlags, it.ReadsFlags) = (n | m, code.Bit(20), operation is 10 or 11);
                it.ResultIsLate = shifts || operation == 6;
                break;
            case 0x78:
            case 0x7A:
                var rotates = (code.Bit(26) || code.Bit(14)) && !(operation == 2 && n == 0);
                (it.Reads, it.SetsFlags, it.ReadsFlags) = (n, code.Bit(20), operation is 10 or 11);
                (it.ResultIsLate, it.FlagsHold) = (rotates, rotates && code.Bit(20));
                break;
            case 0x79:
            case 0x7B:
                // MOVW has no source, and MOVT and BFI keep part of their destination.
                it.Reads = (operation is 2 or 6 ? 0 : n) | (operation is 6 or 11 ? it.Writes : 0);
                it.ResultIsLate = operation is 8 or 9 or 12 or 13;
                break;
            case 0x7D when code.Bit(24):
                it.Reads = n | m;
                it.ResultIsLate = it.Kind != Divide;
                break;
            case 0x7D:
                var extends = !code.Bit(23) && code.Bit(7);
                it.Reads = extends ? m : n | m;
                it.SetsFlags = !code.Bit(23) && !extends && code.Bit(20);
                it.ResultIsLate = extends ? n != 0 : it.Set == InstructionSet.Armv7EM;
                break;
            }
        }
    }
}
