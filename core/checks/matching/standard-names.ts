// The attributes that HTCondor itself gives machines and jobs, as far as people write conditions on them.
import { splitWords } from '../../submit/lines.ts';

export type Kind = 'text' | 'number' | 'flag' | 'other';

export interface Standard {
  name: string;
  kind: Kind;
}

function table(names: Record<Kind, string>): ReadonlyMap<string, Standard> {
  const entries = Object.entries(names).flatMap(([kind, list]) =>
    splitWords(list).map((name) => [name.toLowerCase(), { name, kind: kind as Kind }] as const),
  );
  return new Map(entries);
}

export const machineNames = table({
  text: `Activity Arch AssignedGPUs ClientMachine CloudImage CloudPlatform CloudProvider CloudRegion CloudVMType CloudZone
    CondorPlatform CondorVersion CUDADeviceName DockerNetworks DockerVersion DotNetVersions FileSystemDomain GPUs_DeviceName
    HardwareAddress HasFileTransferPluginMethods JavaVendor JavaVersion JavaSpecificationVersion LocalCredd Machine
    MachineResources Microarch MyAddress MyType Name OpSys OpSysAndVer OpSysLegacy OpSysLongName OpSysName OpSysShortName
    RemoteGroup RemoteOwner RemoteUser SingularityVersion SlotType StartdIpAddr State SubnetMask UidDomain UtsnameMachine
    UtsnameNodename UtsnameRelease UtsnameSysname UtsnameVersion VM_Type`,
  number: `ClockDay ClockMin CondorLoadAvg ConsoleIdle CpuCacheSize CpuFamily CpuModelNumber Cpus CUDACapability
    CUDAComputeUnits CUDACoresPerCU CUDAClockMhz CUDADriverVersion CUDAGlobalMemoryMb CUDAMaxSupportedVersion
    CUDARuntimeVersion CurrentRank CurrentTime DaemonStartTime DetectedCpus DetectedDisk DetectedMemory Disk
    EnteredCurrentActivity EnteredCurrentState GPUs GPUs_Capability GPUs_ClockMhz GPUs_ComputeUnits GPUs_CoresPerCU
    GPUs_DriverVersion GPUs_GlobalMemoryMb GPUs_MaxSupportedVersion JavaMFlops JobStart JobStarts KeyboardIdle KFlops
    LastHeardFrom LoadAvg MachineMaxVacateTime MaxJobRetirementTime Memory Mips MyCurrentTime NumDynamicSlots OpSysMajorVer
    OpSysVer RetirementTimeRemaining SlotID SlotTypeID SlotWeight TimeToLive TotalCondorLoadAvg TotalCpus TotalDisk TotalGPUs
    TotalJobRunTime TotalLoadAvg TotalMemory TotalSlotCpus TotalSlotDisk TotalSlotGPUs TotalSlotMemory TotalSlots
    TotalVirtualMemory VirtualMemory VM_AvailNum VM_Memory WindowsBuildNumber WindowsMajorVersion WindowsMinorVersion
    WindowsProductType WindowsServicePackMajorVersion WindowsServicePackMinorVersion`,
  flag: `CanHibernate CloudInterruptible CpuBusy CUDAECCEnabled Draining DynamicSlot GPUs_ECCEnabled HasContainer HasDocker
    HasDockerURL HasEncryptExecuteDirectory HasFileTransfer HasIOProxy HasJava HasJobDeferral HasJobTransferPlugins HasMPI
    HasPerFileEncryption HasReconnect HasRotationalScratch HasSandboxImage HasSelfCheckpointTransfers HasSIF HasSingularity
    HasSshd HasUserNamespaces HasVM HasWindowsRunAsOwner has_avx has_avx2 has_avx512dnni has_avx512dq has_avx512f has_sse4_1
    has_sse4_2 has_ssse3 IsWakeAble Offline PartitionableSlot VM_Networking`,
  other: 'AvailableGPUs ChildCpus ChildMemory DetectedGPUs OfflineUniverses Rank Requirements Start',
});

export const jobNames = table({
  text: `AccountingGroup AcctGroup AcctGroupUser AllRemoteHosts Args Arguments Cmd ConcurrencyLimits DAGNodeName DockerImage
    Environment FileSystemDomain GlobalJobId GridJobStatus GridResource HoldReason Iwd JobBatchName LastHoldReason
    LastRejMatchReason LastRemoteHost LastRemotePool NTDomain Owner ReleaseReason RemoteHost RemotePool User VacateReason`,
  number: `AllowedExecuteDuration AllowedJobDuration BlockReadKbytes BlockWriteKbytes BytesRecvd BytesSent ClusterId
    CommittedSlotTime CommittedSuspensionTime CommittedTime CompletionDate CpusProvisioned CpusUsage CumulativeRemoteSysCpu
    CumulativeRemoteUserCpu CumulativeSlotTime CumulativeSuspensionTime CurrentTime DAGManJobId DeferralTime DiskProvisioned
    DiskUsage DiskUsage_RAW EnteredCurrentStatus ExecutableSize ExitCode ExitSignal ExitStatus GPUsProvisioned GPUsUsage
    GPUsMemoryUsage HoldReasonCode HoldReasonSubCode ImageSize ImageSize_RAW JobCurrentStartDate JobCurrentStartExecutingDate
    JobCurrentStartTransferOutputDate JobLastStartDate JobLeaseDuration JobMaxRetries JobPrio JobRunCount JobStartDate
    JobStatus JobSuccessExitCode JobUniverse LastHoldReasonCode LastHoldReasonSubCode LastJobStatus LastMatchTime
    LastRejMatchTime LastRemoteWallClockTime LastSuspensionTime LastVacateTime MemoryProvisioned MemoryUsage NumCkpts NumHolds
    NumJobCompletions NumJobMatches NumJobReconnects NumJobStarts NumRestarts NumShadowExceptions NumShadowStarts
    NumSystemHolds NumVacates ProcId ProportionalSetSizeKb QDate RemoteSysCpu RemoteUserCpu RemoteWallClockTime RequestCpus
    RequestDisk RequestGPUs RequestMemory ResidentSetSize ResidentSetSize_RAW ServerTime ShadowBday StageOutFinish
    TotalSuspensions TransferInputSizeMB VacateReasonCode VacateReasonSubCode`,
  flag: 'ExitBySignal JobCoreDumped NiceUser OnExitBySignal TransferQueued TransferringInput TransferringOutput',
  other: 'NumHoldsByReason NumVacatesByReason TransferInputStats TransferOutputStats',
});

/** A machine without the feature lacks these, rather than saying false or 0. */
export const isOptional = /^(has(?!filetransfer$)|cuda|gpus_|java|windows|dotnet|cloud|docker|singularity)/;

/** Attributes that HTCondor makes a job of another's name, or of a number. */
export const madeJobName = /^(machineattr|match_|lastmatchname)/;

/** What people call an attribute when they guess. */
export const guessedNames: ReadonlyMap<string, string> = new Map(
  Object.entries({
    OpSys: 'os operatingsystem',
    Arch: 'architecture',
    OpSysVer: 'opsysversion osversion',
    Machine: 'host hostname machinename computername',
    Memory: 'ram mem',
    Cpus: 'cpu cores ncpus numcpus',
    Disk: 'diskspace',
    ExitCode: 'returncode returnvalue exitvalue errorlevel exit_code',
  }).flatMap(([name, guesses]) => splitWords(guesses).map((guess) => [guess, name] as const)),
);

interface Values {
  usual: string[];
  /** Those that only old or rare machines have. */
  rare: RegExp;
  guesses: [RegExp, string][];
}

export const standardValues: ReadonlyMap<string, Values> = new Map<string, Values>([
  [
    'opsys',
    {
      usual: ['LINUX', 'WINDOWS', 'macOS', 'OSX', 'FREEBSD'],
      rare: /^(winnt\d\d|solaris|freebsd\d|aix|hpux|irix|osf)/i,
      guesses: [
        [/^(ms|microsoft)? ?win/i, 'WINDOWS'],
        [/linux|unix|ubuntu|debian|centos|red ?hat|rhel|rocky|alma/i, 'LINUX'],
        [/^(mac|darwin)/i, 'macOS'],
      ],
    },
  ],
  [
    'arch',
    {
      usual: ['X86_64', 'INTEL', 'aarch64', 'arm64', 'ppc64le'],
      rare: /^(ppc|sun4|ia64|alpha|sgi|hppa|s390|armv|riscv)/i,
      guesses: [
        [/^(x64|amd64|x86.?64|intel64|64.?(bit)?)$/i, 'X86_64'],
        [/^(x86|i[3-6]86|32.?(bit)?)$/i, 'INTEL'],
      ],
    },
  ],
  [
    'opsysandver',
    {
      usual: [],
      rare: /^(?!win)|^win(dows|nt)\d{3,}$/i,
      guesses: [
        [/^win\D*1[01]$/i, 'WINDOWS1000'],
        [/^win\D*7$/i, 'WINDOWS601'],
      ],
    },
  ],
]);
