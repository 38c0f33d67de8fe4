// The registers of the two counters that the timing model can stand in for.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Collections.Generic;

    internal abstract class Counter
    {
        public virtual uint Read(long offset, ulong cycles) =>
            offset == CountOffset ? Count(cycles) : registers.GetValueOrDefault(offset);

        // Returns whether the write set, stopped or rescaled the count.
        public virtual bool Write(long offset, uint value, ulong cycles)
        {
            Restart(offset == CountOffset ? value : Count(cycles), cycles);
            registers[offset] = value;
            return offset == CountOffset || (offset == 0 && !value.Bit(0));
        }

        // Whether this write, to another peripheral, stops the counter on silicon.
        public abstract bool IsStoppedBy(uint address, uint value);

        public abstract long SizeBytes { get; }

        public abstract long CountOffset { get; }

        // Three words that read as zero on silicon.
        public abstract long WindowOffset { get; }

        protected abstract uint Advance(uint count, ulong cycles);

        protected void Restart(uint count, ulong cycles)
        {
            startCount = count;
            startCycles = cycles;
        }

        protected readonly Dictionary<long, uint> registers = new Dictionary<long, uint>();

        // DWT_CTRL.CYCCNTENA and TIMx_CR1.CEN are both bit 0 of the first register.
        private uint Count(ulong cycles) =>
            registers.GetValueOrDefault(0).Bit(0) ? Advance(startCount, cycles - startCycles) : startCount;

        private uint startCount;
        private ulong startCycles;
    }

    internal sealed class DwtCounter : Counter
    {
        // DWT_CTRL's top bits are read-only: no comparators, and a cycle counter. The lock status,
        // like all identification, is zero.
        public override uint Read(long offset, ulong cycles) =>
            offset >= LockAccess ? 0 : base.Read(offset, cycles) & (offset == 0 ? 0x007FFFFFu : uint.MaxValue);

        public override bool IsStoppedBy(uint address, uint value) => address == Demcr && !value.Bit(TraceEnable);

        public override long SizeBytes => 0x1000;

        public override long CountOffset => 0x4;

        public override long WindowOffset => 0xFD4;

        protected override uint Advance(uint count, ulong cycles) => count + (uint)cycles;

        private const long LockAccess = 0xFB0;
        private const uint Demcr = 0xE000EDFC;
        private const int TraceEnable = 24;
    }

    // For a core whose counter is not on the bus.
    internal sealed class WindowOnly : Counter
    {
        public override bool Write(long offset, uint value, ulong cycles) => false;

        public override bool IsStoppedBy(uint address, uint value) => false;

        public override long SizeBytes => ModelWindow.SizeBytes;

        public override long CountOffset => -1;

        public override long WindowOffset => 0;

        protected override uint Advance(uint count, ulong cycles) => count;
    }

    // An STM32's 32-bit TIM2, counting up at the core's clock, with no interrupts.
    internal sealed class Stm32TimerCounter : Counter
    {
        public Stm32TimerCounter()
        {
            registers[AutoReload] = uint.MaxValue;
        }

        public override bool Write(long offset, uint value, ulong cycles)
        {
            if(offset != EventGeneration)
            {
                return base.Write(offset, value, cycles) || (offset == AutoReload && value != uint.MaxValue);
            }
            if(value.Bit(0))
            {
                // The prescaler is buffered until an update event.
                divisor = (registers.GetValueOrDefault(Prescaler) & 0xFFFF) + 1;
                Restart(0, cycles);
            }
            return value.Bit(0);
        }

        public override bool IsStoppedBy(uint address, uint value) =>
            (address == ClockEnable && !value.Bit(0)) || (address == PeripheralReset && value.Bit(0));

        public override long SizeBytes => 0x400;

        public override long CountOffset => 0x24;

        public override long WindowOffset => 0x3F4;

        protected override uint Advance(uint count, ulong cycles) =>
            (uint)((count + cycles / divisor) % (registers[AutoReload] + 1ul));

        private uint divisor = 1;

        private const long EventGeneration = 0x14;
        private const long Prescaler = 0x28;
        private const long AutoReload = 0x2C;
        // RCC_APBENR1 and RCC_APBRSTR1 of the STM32G0.
        private const uint ClockEnable = 0x4002103C;
        private const uint PeripheralReset = 0x4002102C;
    }
}
