// The STM32F4's CRYP engine, for AES in ECB, CBC and CTR, timed by the core's cycle model.
// Behaviour and latencies follow ST's RM0090, revision 21, chapter 23.
using System;
using System.Buffers.Binary;
using System.Collections.Generic;

using Antmicro.Renode.Core;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Cipherbench
{
    public class Stm32Cryp : IDoubleWordPeripheral, IKnownSize
    {
        public Stm32Cryp(CortexMTiming timing)
        {
            this.timing = timing;
        }

        public void Reset()
        {
            control = interruptMask = 0;
            preparations = 0;
            busy = false;
            input.Clear();
            output.Clear();
            Array.Clear(key, 0, key.Length);
            Array.Clear(iv, 0, iv.Length);
            IRQ.Unset();
        }

        public uint ReadDoubleWord(long offset)
        {
            CatchUp();
            var value = Read(offset);
            Proceed();
            return value;
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            CatchUp();
            Write(offset, value);
            Proceed();
        }

        public GPIO IRQ { get; } = new GPIO();

        public long Size => 0x400;

        private uint Read(long offset)
        {
            switch(offset)
            {
            case Control:
                return control;
            case Status:
                return Flag(input.Count == 0, 0) | Flag(input.Count < FifoWords, 1)
                    | Flag(output.Count > 0, 2) | Flag(output.Count == FifoWords, 3) | Flag(busy, 4);
            case DataOut:
                return output.Count > 0 ? output.Dequeue() : 0;
            case InterruptMask:
                return interruptMask;
            case RawInterrupts:
                return PendingInterrupts;
            case MaskedInterrupts:
                return PendingInterrupts & interruptMask;
            case >= FirstIv and < FirstIv + BlockBytes:
                return BinaryPrimitives.ReadUInt32BigEndian(iv.AsSpan((int)(offset - FirstIv)));
            default:
                return 0;
            }
        }

        private void Write(long offset, uint value)
        {
            switch(offset)
            {
            case Control:
                if((value & Flush) != 0 && !Enabled)
                {
                    input.Clear();
                    output.Clear();
                }
                control = busy ? (control & ~Enable) | (value & Enable) : value & ~Flush;
                if(Enabled && (Mode < Ecb || KeyBytes > key.Length))
                {
                    this.Log(LogLevel.Error, "CR is 0x{0:X}: only AES in ECB, CBC and CTR is modelled", control);
                    control &= ~Enable;
                }
                break;
            case DataIn when input.Count < FifoWords:
                input.Enqueue(value);
                break;
            case InterruptMask:
                interruptMask = value & 3;
                break;
            case >= FirstKey and < FirstIv when !busy:
                BinaryPrimitives.WriteUInt32BigEndian(key.AsSpan((int)(offset - FirstKey)), value);
                preparations = 0;
                break;
            case >= FirstIv and < FirstIv + BlockBytes when !busy:
                BinaryPrimitives.WriteUInt32BigEndian(iv.AsSpan((int)(offset - FirstIv)), value);
                break;
            }
        }

        // Finishes all that is due by now. A block that was waiting starts as the one before it ends.
        private void CatchUp()
        {
            while(busy && timing.Cycles >= doneAtCycle)
            {
                busy = false;
                if(Mode == PrepareKey)
                {
                    preparations++;
                    control &= ~Enable;
                }
                else
                {
                    var result = Transform(block);
                    for(var at = 0; at < BlockBytes; at += 4)
                    {
                        output.Enqueue(Swap(BinaryPrimitives.ReadUInt32BigEndian(result.AsSpan(at))));
                    }
                }
                if(CanStart)
                {
                    Start(doneAtCycle);
                }
            }
        }

        private void Proceed()
        {
            if(CanStart)
            {
                Start(timing.Cycles);
            }
            if(busy && output.Count == 0 && (interruptMask & OutputReady) != 0)
            {
                // A core that waits for the interrupt runs nothing that would move the clock on.
                timing.Stall(doneAtCycle - Math.Min(timing.Cycles, doneAtCycle));
                CatchUp();
            }
            IRQ.Set((PendingInterrupts & interruptMask) != 0);
        }

        private void Start(ulong cycle)
        {
            busy = true;
            // Table 113: 14, 16 or 18 cycles. The manual gives no time for preparing a key; it is
            // one pass through the key schedule, so it is taken to last as long as a block.
            doneAtCycle = cycle + 14 + 2 * KeySizeField;
            for(var at = 0; at < BlockBytes && Mode != PrepareKey; at += 4)
            {
                BinaryPrimitives.WriteUInt32BigEndian(block.AsSpan(at), Swap(input.Dequeue()));
            }
        }

        private byte[] Transform(byte[] data) =>
            datapath.Transform((Chaining)(Mode - Ecb), (control & Decrypt) != 0, key[^KeyBytes..], preparations, iv, data);

        private uint Swap(uint word) => Stm32Datapath.Swap(control >> 6 & 3, word);

        private static uint Flag(bool set, int bit) => set ? 1u << bit : 0;

        private bool CanStart => Enabled && !busy
            && (Mode == PrepareKey || (input.Count >= BlockWords && output.Count <= FifoWords - BlockWords));

        private uint PendingInterrupts => Flag(Enabled && input.Count < BlockWords, 0) | Flag(output.Count > 0, 1);

        private bool Enabled => (control & Enable) != 0;

        private uint Mode => (control & GcmOrCcm) != 0 ? 0 : control >> 3 & 7;

        private uint KeySizeField => control >> 8 & 3;

        private int KeyBytes => 16 + 8 * (int)KeySizeField;

        private uint control, interruptMask;
        private int preparations;
        private bool busy;
        private ulong doneAtCycle;
        private readonly byte[] key = new byte[32], iv = new byte[BlockBytes], block = new byte[BlockBytes];
        private readonly Queue<uint> input = new Queue<uint>(), output = new Queue<uint>();
        private readonly Stm32Datapath datapath = new Stm32Datapath();
        private readonly CortexMTiming timing;

        private const int BlockBytes = 16, BlockWords = 4, FifoWords = 8;
        private const uint Ecb = 4, PrepareKey = 7;
        private const uint Decrypt = 1 << 2, Flush = 1 << 14, Enable = 1 << 15, GcmOrCcm = 1 << 19;
        private const uint OutputReady = 2;
        private const long Control = 0x00, Status = 0x04, DataIn = 0x08, DataOut = 0x0C;
        private const long InterruptMask = 0x14, RawInterrupts = 0x18, MaskedInterrupts = 0x1C;
        private const long FirstKey = 0x20, FirstIv = 0x40;
    }
}
