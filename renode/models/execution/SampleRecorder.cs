// What an observer needs to tell the samples of a row from everything round them. A call counts
// from its first read of the counter to its last, which is known to be the last only afterwards.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Collections.Generic;
    using System.Linq;

    public class Sample
    {
        public long Cycles;
        public int Calls;
    }

    public abstract class SampleRecorder<T> where T : Sample, new()
    {
        public void CounterRead()
        {
            if(inCall)
            {
                if(IsCounting)
                {
                    Commit(sample);
                }
                Discard();
                IsCounting = true;
            }
        }

        public virtual void Told(Command command)
        {
            switch(command)
            {
            case Command.Follow:
                Samples.Clear();
                (sample, inCall, IsCounting) = (null, false, false);
                break;
            case Command.SampleBegins:
                sample = new T();
                break;
            case Command.CallBegins when sample != null:
                inCall = true;
                sample.Calls++;
                break;
            case Command.CallEnds:
                inCall = IsCounting = false;
                break;
            case Command.SampleEnds when sample != null:
                Samples.Add(sample);
                sample = null;
                break;
            case Command.Describe when Samples.Count > 0:
                Describe(Samples.OrderBy(each => each.Cycles).ElementAt((Samples.Count - 1) / 2));
                break;
            }
        }

        // Adds to the sample what has run since the last Discard.
        protected abstract void Commit(T sample);

        protected abstract void Discard();

        protected abstract void Describe(T median);

        protected bool IsCounting { get; private set; }

        protected List<T> Samples { get; } = new List<T>();

        private T sample;
        private bool inCall;
    }
}
