//! How much memory the system lets this process have.

#[cfg(not(target_os = "linux"))]
pub(super) fn memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&total| total > 0)
}

#[cfg(target_os = "linux")]
pub(super) fn memory() -> Option<u64> {
    least_limit(|path| {
        std::io::read_to_string(crate::OpenedFiles::default().open(path.as_ref()).ok()?).ok()
    })
}

/// The least of the machine's memory, `ulimit`, and the limits of the process's cgroup and those
/// around it. `sysinfo` looks only at the outermost cgroup.
#[cfg(target_os = "linux")]
fn least_limit(read: impl Fn(&str) -> Option<String>) -> Option<u64> {
    let number_after = |path: &str, label: &str| {
        read(path)?.split_once(label)?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    let mut limits = vec![number_after("/proc/meminfo", "MemTotal:").map(|kib| kib << 10)];
    for label in ["Max address space", "Max data size"] {
        limits.push(number_after("/proc/self/limits", label));
    }
    for line in read("/proc/self/cgroup").unwrap_or_default().lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        for group in std::path::Path::new(group).ancestors() {
            limits.push(number_after(&format!("{root}{}/{file}", group.display()), ""));
        }
    }
    limits.into_iter().flatten().min()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_of_nested_limits_counts() {
        let limit = |files: &[(&str, &str)]| {
            least_limit(|path| Some(files.iter().find(|file| file.0 == path)?.1.to_owned()))
        };
        let machine = ("/proc/meminfo", "MemTotal:     4096 kB\nMemFree: 1 kB\n");
        assert_eq!(limit(&[]), None);
        assert_eq!(limit(&[machine]), Some(4 << 20));
        let ulimit =
            ("/proc/self/limits", "Max data size unlimited\nMax address space 500 900 bytes");
        assert_eq!(limit(&[machine, ulimit]), Some(500));
        let nested = [
            machine,
            ("/proc/self/cgroup", "0::/user/job/step\n"),
            ("/sys/fs/cgroup/user/job/step/memory.max", "max\n"),
            ("/sys/fs/cgroup/user/job/memory.max", "1000\n"),
            ("/sys/fs/cgroup/user/memory.max", "2000\n"),
        ];
        assert_eq!(limit(&nested), Some(1000));
        let first_version = [
            ("/proc/self/cgroup", "3:cpu:/other\n2:memory:/job\n"),
            ("/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "3000\n"),
        ];
        assert_eq!(limit(&first_version), Some(3000));
    }
}
