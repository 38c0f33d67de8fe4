// The STM32U5's AES engine, in ECB, CBC and CTR, timed by the core's cycle model. It has no FIFO:
// four words go in, and four come out. Registers are those of ST's RM0456, chapter 49.
using System;
using System.Buffers.Binary;

using Antmicro.Renode.Core;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Cipherbench
{
    public class Stm32Aes : IDoubleWordPeripheral, IKnownSize
    {
        public Stm32Aes(CortexMTiming timing)
        {
            this.timing = timing;
        }

        public void Reset()
        {
            (control, status, interruptMask, preparations, keyWordsWritten) = (0u, 0u, 0u, 0, 0u);
            (phase, position) = (Phase.Input, 0);
            Array.Clear(key, 0, key.Length);
            Array.Clear(iv, 0, iv.Length);
            IRQ.Unset();
        }

        public uint ReadDoubleWord(long offset)
        {
            CatchUp();
            return offset switch
            {
                Control => control,
                Status => status | (phase == Phase.Computing ? Busy : 0) | (HasKey ? KeyValid : 0),
                DataOut => Output(),
                >= FirstIv and < UpperKey => BinaryPrimitives.ReadUInt32BigEndian(Word(iv, offset - FirstIv)),
                InterruptMask => interruptMask,
                Interrupts => PendingInterrupts,
                _ => 0,
            };
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            CatchUp();
            switch(offset)
            {
            case Control:
                Configure(value);
                break;
            case DataIn:
                Input(value);
                break;
            case >= FirstIv and < UpperKey when !Enabled:
                BinaryPrimitives.WriteUInt32BigEndian(Word(iv, offset - FirstIv), value);
                break;
            case >= LowerKey and < UpperKey + BlockBytes when !Enabled:
                var place = offset < UpperKey ? offset - LowerKey : offset - UpperKey + BlockBytes;
                BinaryPrimitives.WriteUInt32BigEndian(Word(key, place), value);
                (preparations, keyWordsWritten) = (0, keyWordsWritten | 1u << (int)place / 4);
                break;
            case InterruptMask:
                interruptMask = value;
                break;
            case ClearInterrupts:
                status &= ~(value & Complete) & ~(value.Bit(1) ? ReadError | WriteError : 0);
                break;
            }
            if(phase == Phase.Computing && (interruptMask & Complete) != 0)
            {
                // A core that waits for the interrupt runs nothing that would move the clock on.
                timing.Stall(doneAtCycle - Math.Min(timing.Cycles, doneAtCycle));
                CatchUp();
            }
            IRQ.Set((PendingInterrupts & interruptMask) != 0);
        }

        public GPIO IRQ { get; } = new GPIO();

        public long Size => 0x400;

        private void Configure(uint value)
        {
            if((value & SoftwareReset) != 0)
            {
                Reset();
                control = SoftwareReset;
                return;
            }
            if(Enabled && (value & Enable) != 0)
            {
                return;
            }
            if(((control ^ value) & LongKey) != 0)
            {
                keyWordsWritten = 0;
            }
            (control, phase, position) = (value, Phase.Input, 0);
            if(Enabled && (Mode > Chaining.Ctr || (control & DmaOrSharedKey) != 0))
            {
                this.Log(LogLevel.Error, "CR is 0x{0:X}: only ECB, CBC and CTR, without DMA or a shared key, are modelled", control);
                control &= ~Enable;
            }
            // The engine does not start without a whole key.
            control &= HasKey ? uint.MaxValue : ~Enable;
            if(Enabled && Operation == PrepareKey)
            {
                Start(HasLongKey ? 82u : 59u);
            }
        }

        private void Input(uint value)
        {
            if(!Enabled || phase != Phase.Input)
            {
                status |= Enabled ? WriteError : 0;
                return;
            }
            BinaryPrimitives.WriteUInt32BigEndian(block.AsSpan(position), Swap(value));
            position = (position + 4) % BlockBytes;
            if(position == 0)
            {
                Start(HasLongKey ? 75u : 51u);
            }
        }

        private uint Output()
        {
            if(phase != Phase.Output)
            {
                status |= Enabled ? ReadError : 0;
                return 0;
            }
            var word = Swap(BinaryPrimitives.ReadUInt32BigEndian(block.AsSpan(position)));
            position = (position + 4) % BlockBytes;
            phase = position == 0 ? Phase.Input : phase;
            return word;
        }

        private void Start(uint latencyCycles) => (phase, doneAtCycle) = (Phase.Computing, timing.Cycles + latencyCycles);

        private void CatchUp()
        {
            if(phase != Phase.Computing || timing.Cycles < doneAtCycle)
            {
                return;
            }
            status |= Complete;
            if(Operation == PrepareKey)
            {
                (preparations, control, phase) = (preparations + 1, control & ~Enable, Phase.Input);
            }
            else
            {
                block = datapath.Transform(Mode, Operation == Decrypt, key[^(HasLongKey ? 32 : 16)..], preparations, iv, block);
                phase = Phase.Output;
            }
        }

        // Register 0 of a key or an IV holds its last four bytes.
        private static Span<byte> Word(byte[] bytes, long offset) => bytes.AsSpan(bytes.Length - 4 - (int)offset);

        private uint Swap(uint word) => Stm32Datapath.Swap(control.Bits(2, 1), word);

        private bool Enabled => (control & Enable) != 0;

        private bool HasLongKey => (control & LongKey) != 0;

        private bool HasKey => (~keyWordsWritten & (HasLongKey ? 0xFF : 0x0F)) == 0;

        private uint Operation => control.Bits(4, 3);

        private Chaining Mode => (Chaining)(control.Bits(16, 16) << 2 | control.Bits(6, 5));

        private uint PendingInterrupts => status & Complete | ((status & (ReadError | WriteError)) != 0 ? 2u : 0);

        private enum Phase
        {
            Input,
            Computing,
            Output,
        }

        private uint control, status, interruptMask, keyWordsWritten;
        private int preparations, position;
        private Phase phase;
        private ulong doneAtCycle;
        private byte[] block = new byte[BlockBytes];
        private readonly byte[] key = new byte[32], iv = new byte[BlockBytes];
        private readonly Stm32Datapath datapath = new Stm32Datapath();
        private readonly CortexMTiming timing;

        private const int BlockBytes = 16;
        private const uint PrepareKey = 1, Decrypt = 2;
        private const uint Enable = 1, LongKey = 1 << 18, DmaOrSharedKey = 3 << 11 | 3 << 24, SoftwareReset = 1u << 31;
        private const uint Complete = 1, ReadError = 2, WriteError = 4, Busy = 8, KeyValid = 0x80;
        private const long Control = 0x00, Status = 0x04, DataIn = 0x08, DataOut = 0x0C, LowerKey = 0x10, FirstIv = 0x20, UpperKey = 0x30;
        private const long InterruptMask = 0x300, Interrupts = 0x304, ClearInterrupts = 0x308;
    }
}
