// Instructions whose time depends on their operands. The Technical Reference Manuals give only
// the ranges; the cases within them are the CMEmu project's measurements on a Cortex-M3.
// An operand that is not known counts as the slowest one.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Numerics;

    internal static class EarlyTermination
    {
        // The divider yields four bits of the quotient in a cycle.
        public static int DivideCycles(Instruction it, uint? dividend, uint? divisor)
        {
            if(dividend == 0 || divisor == 0)
            {
                return 2;
            }
            var bits = BitOperations.Log2(Magnitude(it, dividend ?? 1u << 31))
                - BitOperations.Log2(Magnitude(it, divisor ?? 1));
            return bits < 0 ? 3 : 5 + bits / 4;
        }

        // Cortex-M3 multiplies halfwords, and leaves out those that are zero.
        public static int LongMultiplyCycles(Instruction it, uint? left, uint? right)
        {
            var n = left ?? uint.MaxValue;
            var m = right ?? uint.MaxValue;
            var products = Halves(n) * Halves(m);
            var accumulates = it.Encoding.Bit(22);
            if(products == 0 || (n | m) <= 0xFFFF)
            {
                return 3;
            }
            if(products == 4)
            {
                return accumulates ? 7 : 5;
            }
            var negates = !it.Encoding.Bit(21) && (int)m < 0 ? 1 : 0;
            if(accumulates)
            {
                return negates + (products == 2 && Math.Min(n, m) > 0xFFFF ? 6 : 5);
            }
            return negates + (((n | m) & 0xFFFF) == 0 ? 3 : 4);
        }

        private static int Halves(uint value) => (value > 0xFFFF ? 1 : 0) + ((value & 0xFFFF) != 0 ? 1 : 0);

        private static uint Magnitude(Instruction it, uint value) =>
            !it.Encoding.Bit(21) && (int)value < 0 ? 0 - value : value;
    }
}
