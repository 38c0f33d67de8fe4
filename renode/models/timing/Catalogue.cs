// Written by scripts/generate from catalogue/cores and catalogue/memories. Do not edit.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Collections.Generic;

    public static class Catalogue
    {
        public static readonly Dictionary<string, Core> Cores = new()
        {
            ["cortex-m0"] = new Core
            {
                Set = InstructionSet.Armv6M,
                Stages = 3,
                EmulatedAs = "cortex-m4f",
                NewPipeline = (memory, core) => new BaselinePipeline(memory, core),
            },
            ["cortex-m0plus"] = new Core
            {
                Set = InstructionSet.Armv6M,
                Stages = 2,
                EmulatedAs = "cortex-m4f",
                NewPipeline = (memory, core) => new BaselinePipeline(memory, core),
            },
            ["cortex-m0+"] = new Core
            {
                Set = InstructionSet.Armv6M,
                Stages = 2,
                EmulatedAs = "cortex-m4f",
                NewPipeline = (memory, core) => new BaselinePipeline(memory, core),
            },
            ["cortex-m3"] = new Core
            {
                Set = InstructionSet.Armv7M,
                Stages = 3,
                EmulatedAs = "cortex-m4f",
                NewPipeline = (memory, core) => new MainlinePipeline(memory, core),
            },
            ["cortex-m33"] = new Core
            {
                Set = InstructionSet.Armv8MMain,
                Stages = 3,
                EmulatedAs = "cortex-m33",
                NewPipeline = (memory, core) => new CortexM33Pipeline(memory, core),
            },
            ["cortex-m4"] = new Core
            {
                Set = InstructionSet.Armv7EM,
                Stages = 3,
                EmulatedAs = "cortex-m4f",
                NewPipeline = (memory, core) => new MainlinePipeline(memory, core),
            },
            ["cortex-m4f"] = new Core
            {
                Set = InstructionSet.Armv7EM,
                Stages = 3,
                EmulatedAs = "cortex-m4f",
                NewPipeline = (memory, core) => new MainlinePipeline(memory, core),
            },
            ["hazard3"] = new Core
            {
                Set = InstructionSet.Rv32,
                Stages = 3,
                EmulatedAs = "hazard3",
                NewPipeline = (memory, core) => new Hazard3Pipeline(memory, core),
            },
        };

        public static readonly Dictionary<string, Chip> Memories = new()
        {
            ["cc2652"] = new Chip
            {
                NewController = chip => new UnifiedCache(chip),
                HasFlash = true,
                WaitStates = 2,
                LineBytes = 8,
                FlashLineBytes = 16,
                InstructionCacheSets = 0x100,
                InstructionCacheWays = 4,
                EvictsAtRandom = true,
                TagCycles = 1,
                SinglePort = true,
            },
            ["ideal"] = new Chip
            {
                NewController = chip => new Flash(chip),
                LineBytes = 4,
                InstructionCacheSets = 1,
            },
            ["nrf52840"] = new Chip
            {
                NewController = chip => new Flash(chip),
                HasFlash = true,
                WaitStates = 2,
                LineBytes = 16,
                InstructionCacheSets = 128,
                InstructionCacheWays = 1,
                MissCycles = 1,
                SinglePort = true,
                CodeRamStart = 0x800000,
                CodeRamBytes = 0x40000,
                BridgeEnd = 0x50000000,
                BridgeWaitStates = 3,
                ControlAddress = 0x4001E540,
                InstructionCacheMask = 1,
            },
            ["rp2350"] = new Chip
            {
                NewController = chip => new Flash(chip),
                LineBytes = 4,
                InstructionCacheSets = 1,
                FlashCopyStart = 0x20000000,
                FlashCopyBytes = 0x5C000,
                BridgeEnd = 0x50000000,
                BridgeWaitStates = 2,
            },
            ["stm32f0"] = new Chip
            {
                NewController = chip => new Flash(chip),
                HasFlash = true,
                WaitStates = 1,
                LineBytes = 4,
                PrefetchLines = 2,
                InstructionCacheSets = 1,
                BridgeEnd = 0x40020000,
                BridgeWaitStates = 2,
                ControlAddress = 0x40022000,
                WaitStatesMask = 7,
                PrefetchMask = 16,
            },
            ["stm32f1"] = new Chip
            {
                NewController = chip => new Flash(chip),
                HasFlash = true,
                WaitStates = 2,
                LineBytes = 8,
                PrefetchLines = 1,
                TwoBlockBuffer = true,
                InstructionCacheSets = 1,
                SinglePort = true,
                WithdrawsFetches = true,
                BridgeEnd = 0x40018000,
                BridgeWaitStates = 2,
                ControlAddress = 0x40022000,
                ControlAtReset = 48,
                WaitStatesMask = 7,
                PrefetchMask = 16,
            },
            ["stm32f4"] = new Chip
            {
                NewController = chip => new Flash(chip),
                HasFlash = true,
                WaitStates = 5,
                LineBytes = 16,
                PrefetchLines = 1,
                InstructionCacheSets = 1,
                InstructionCacheWays = 64,
                DataCacheLines = 8,
                CodeRamStart = 0x10000000,
                CodeRamBytes = 0x10000,
                SecondBankStart = 0x2001C000,
                SecondBankBytes = 0x4000,
                BridgeEnd = 0x40020000,
                BridgeWaitStates = 2,
                ControlAddress = 0x40023C00,
                WaitStatesMask = 15,
                PrefetchMask = 0x100,
                InstructionCacheMask = 0x200,
                DataCacheMask = 0x400,
            },
            ["stm32g0"] = new Chip
            {
                NewController = chip => new Flash(chip),
                HasFlash = true,
                WaitStates = 2,
                LineBytes = 8,
                PrefetchLines = 1,
                InstructionCacheSets = 1,
                InstructionCacheWays = 2,
                BridgeEnd = 0x40020000,
                BridgeWaitStates = 2,
                ControlAddress = 0x40022000,
                ControlAtReset = 0x600,
                WaitStatesMask = 7,
                PrefetchMask = 0x100,
                InstructionCacheMask = 0x200,
            },
            ["stm32l1"] = new Chip
            {
                NewController = chip => new Flash(chip),
                HasFlash = true,
                WaitStates = 1,
                LineBytes = 8,
                PrefetchLines = 1,
                TwoBlockBuffer = true,
                InstructionCacheSets = 1,
                BridgeEnd = 0x40020000,
                BridgeWaitStates = 2,
                ControlAddress = 0x40023C00,
                WaitStatesMask = 1,
                PrefetchMask = 2,
            },
            ["stm32u5"] = new Chip
            {
                NewController = chip => new UnifiedCache(chip),
                HasFlash = true,
                WaitStates = 4,
                LineBytes = 16,
                FlashLineBytes = 16,
                PrefetchLines = 1,
                InstructionCacheSets = 0x400,
                InstructionCacheWays = 2,
                MissCycles = 1,
                SinglePort = true,
                BridgeEnd = 0x40020000,
                BridgeWaitStates = 2,
                ControlAddress = 0x40022000,
                CacheControlAddress = 0x40030400,
                WaitStatesMask = 15,
                PrefetchMask = 0x100,
                InstructionCacheMask = 0x10000,
            },
        };
    }
}
