// A driver reads the uptime for its time-outs, and the uptime differs between inputs that have the
// same secrets. So SysTick stands still through a case that reads it, unless the case waits for it.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using Antmicro.Renode.Peripherals.CPU;

    internal sealed class StoppedClock
    {
        public StoppedClock(TranslationCPU cpu) => this.cpu = cpu;

        // Returns whether this access of a call tells it the time, as that runs on.
        public bool Tells(uint address, IPeripheral peripheral)
        {
            if(address != Value)
            {
                return peripheral?.GetType().Namespace == "Antmicro.Renode.Peripherals.Timers";
            }
            if(++reads == MostReads)
            {
                Release();
            }
            return !stopped;
        }

        public void InputEnds()
        {
            if(reads > 0 && !stopped && !released && (cpu.Bus.ReadDoubleWord(Control, cpu) & Enable) != 0)
            {
                Run(false);
            }
            reads = 0;
        }

        // Lets it run for the rest of the case.
        public void Release()
        {
            released = true;
            if(stopped)
            {
                Run(true);
            }
        }

        public void CaseBegins()
        {
            Release();
            (released, reads) = (false, 0);
        }

        private void Run(bool runs)
        {
            var others = cpu.Bus.ReadDoubleWord(Control, cpu) & ~Enable;
            cpu.Bus.WriteDoubleWord(Control, runs ? others | Enable : others, cpu);
            stopped = !runs;
        }

        private bool stopped, released;
        private int reads;

        private readonly TranslationCPU cpu;

        private const uint Control = 0xE000E010, Value = 0xE000E018, Enable = 1;
        // More than this in one input is a wait.
        private const int MostReads = 20000;
    }
}
