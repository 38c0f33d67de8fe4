// What the Thumb decoders share.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Numerics;
    using static InstructionKind;

    internal static class Decoding
    {
        public static bool Bit(this uint code, int position) => (code >> position & 1) != 0;

        public static uint Bits(this uint code, int high, int low) => code >> low & (2u << high - low) - 1;

        public static uint Signed(this uint value, int bits) => (uint)((int)(value << 32 - bits) >> 32 - bits);

        // The mask of the register that a 4-bit field names.
        public static uint Register(this uint code, int position) => 1u << (int)(code >> position & 15);

        public static void Is(this Instruction it, InstructionKind kind, uint writes = 0)
        {
            it.Kind = kind;
            it.Writes = writes;
        }

        public static void Single(this Instruction it, bool loads, uint data, uint addressRegisters, uint bytes)
        {
            it.Is(loads ? Load : Store, loads ? data : 0);
            it.AddressRegisters = addressRegisters;
            it.Transfers = 1;
            it.TransferBytes = bytes;
        }

        public static void Multiple(this Instruction it, bool loads, uint list, uint baseRegister, bool writeback)
        {
            it.Is(loads ? LoadMultiple : StoreMultiple, loads ? list : 0);
            it.AddressRegisters = baseRegister;
            it.Writeback = writeback ? baseRegister : 0;
            it.Transfers = BitOperations.PopCount(list);
            it.TransferBytes = 4;
        }

        public static void BranchBy(this Instruction it, uint offset, bool conditional)
        {
            it.Is(Branch, Instruction.Pc);
            it.Target = it.Address + 4 + offset;
            it.Conditional = conditional;
        }

        // Hints 2 and 3 are WFE and WFI. The others execute as NOP.
        public static void Hint(this Instruction it, uint number) => it.Is(number == 2 || number == 3 ? Sleep : Nop);
    }
}
