"""A real Slurm on this one machine. Two slurmd, each with a host name, let a job change nodes."""

import os
import pwd

from sandbox import wait_for

USER = pwd.getpwnam("nobody")
NODES = {"node1": "127.0.0.11", "node2": "127.0.0.12"}

CONFIG = """ClusterName=test
SlurmctldHost=login(127.0.0.1)
SlurmUser=root
AuthInfo=socket=/run/munge/socket,cred_expire=10
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2,batch_sched_delay=0
SlurmdParameters=config_overrides
MailProg=/bin/true
StateSaveLocation=/run/slurm
SlurmdSpoolDir=/run/slurm/%n
SlurmdPidFile=/run/slurm/%n.pid
NodeName=node1 NodeAddr=127.0.0.11 Port=7001 CPUs=2
NodeName=node2 NodeAddr=127.0.0.12 Port=7002 CPUs=2
PartitionName=all Nodes=ALL Default=YES
"""


class Slurm:
    def __init__(self, sandbox, folder):
        self.sandbox = sandbox
        self.environment = {"PATH": os.defpath + ":/usr/sbin", "SLURM_CONF": f"{folder}/slurm.conf"}
        (folder / "slurm.conf").write_text(CONFIG)
        hosts = {"localhost login": "127.0.0.1", **NODES}
        (folder / "hosts").write_text("".join(f"{at} {name}\n" for name, at in hosts.items()))
        script = """mount --bind "$0/hosts" /etc/hosts
            ip addr add 127.0.0.2/8 dev lo  # or name resolution fails
            mkdir /run/munge /run/slurm
            mungekey --keyfile=/run/munge/key
            cd /run/munge
            munged --force --socket=$PWD/socket --key-file=$PWD/key --log-file=$PWD/log \
                --pid-file=$PWD/pid --seed-file=$PWD/seed"""
        sandbox.run("sh", "-ec", script, folder, env=self.environment)
        daemons = {"login": "slurmctld -Di", **{node: f"slurmd -D -N {node}" for node in NODES}}
        for host, daemon in daemons.items():
            named = ["unshare", "--uts", "sh", "-ec", f"hostname {host}; exec {daemon}"]
            sandbox.spawn(*named, log=folder / f"{host}.log", env=self.environment)
        wait_for(lambda: self.admin("sinfo", "-Nho%T", status=None).split() == ["idle", "idle"])

    def admin(self, *args, **options):
        return self.sandbox.run(*args, env=self.environment, **options).stdout

    def user(self, *args, **options):
        drop = ["setpriv", f"--reuid={USER.pw_uid}", f"--regid={USER.pw_gid}", "--clear-groups"]
        return self.sandbox.run(*drop, *args, env=self.environment, **options)

    def field(self, job, name):
        return self.admin("squeue", "-h", "--states=all", "-j", job, "-O", name).strip()

    def finish(self, job):
        """Waits for the job to leave the queue, and returns its last state."""
        wait_for(lambda: job not in self.admin("squeue", "-ho%F").split(), timeout=600)
        return self.field(job, "State")

    def give_time(self, job):
        """So that a busy machine does not bring it to a short limit again and again."""
        self.admin("scontrol", "update", f"JobId={job}", "TimeLimit=30")

    def drain(self, node):
        self.admin("scontrol", "update", f"NodeName={node}", "State=DRAIN", "Reason=test")
