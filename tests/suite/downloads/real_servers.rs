//! OpenSSH, pyftpdlib and Python's web server, as `.ci/run` installs them.

use super::{PASSWORD, list, list_of};
use crate::shop::{Running, Shop, project};
use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    os::unix::fs::MetadataExt,
    process::{Command, Stdio},
};

/// A supplier's computer. Its newest price list has the cost 7, and is neither the first nor the last by name.
struct Host {
    disk: Shop,
    port: u16,
    _server: Running,
}

fn disk() -> Shop {
    let disk = Shop::new();
    for (name, cost, age) in [("prices-a.csv", 5, 4), ("Prices-B.csv", 7, 2), ("prices-c.csv", 6, 3), ("z.csv", 9, 1)] {
        let name = format!("files/out/{name}");
        disk.write(&name, list(cost)).set_age(&name, age);
    }
    disk
}

fn run(disk: &Shop, line: &str) -> String {
    let words = shlex::split(line).unwrap();
    let output = Command::new(&words[0]).args(&words[1..]).current_dir(disk.path("")).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

impl Host {
    fn python(kind: &str) -> Host {
        let disk = disk();
        let extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem";
        run(&disk, &format!("openssl req -x509 {key} -out cert.pem -subj /CN=test {extensions}"));
        let mut command = Command::new("/usr/bin/python3");
        command.arg(project("tests/suite/downloads/servers.py")).args([kind, PASSWORD]).current_dir(disk.path(""));
        let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let port = server.line_with("port").trim_start_matches("port ").parse().unwrap();
        Host { disk, port, _server: server }
    }

    /// Its one user exists for it alone, and can only read files.
    fn openssh() -> Host {
        let disk = disk();
        for (key, kind, passphrase) in
            [("host", "ed25519", ""), ("plain", "rsa -b 2048", ""), ("locked", "ed25519", PASSWORD)]
        {
            run(&disk, &format!("ssh-keygen -q -a 1 -t {kind} -N '{passphrase}' -f {key}"));
        }
        let (home, hash) =
            (disk.path("").display().to_string(), run(&disk, &format!("openssl passwd -6 '{PASSWORD}'")));
        let (user, group) = disk.path("").metadata().map(|own| (own.uid(), own.gid())).unwrap();
        disk.write("passwd", format!("buyer:{hash}:{user}:{group}::{home}files:/bin/sh\nsshd:*:9:9::/:/bin/false\n"));
        disk.write("group", format!("buyer:*:{group}:\n"));
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let settings = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {home}host\nAuthorizedKeysFile {home}plain.pub {home}locked.pub\n\
             PidFile none\nStrictModes no\nPermitRootLogin yes\nDisableForwarding yes\nLogLevel INFO\n\
             Subsystem sftp internal-sftp\nForceCommand internal-sftp -R\n"
        );
        let mut command = Command::new("/usr/sbin/sshd");
        command.args(["-D", "-e", "-f"]).arg(disk.write("sshd_config", settings).path("sshd_config"));
        command.envs([("NSS_WRAPPER_PASSWD", disk.path("passwd")), ("NSS_WRAPPER_GROUP", disk.path("group"))]);
        let mut server =
            Running(command.env("LD_PRELOAD", "libnss_wrapper.so").stderr(Stdio::piped()).spawn().unwrap());
        let mut log = BufReader::new(server.0.stderr.as_mut().unwrap()).lines();
        assert!(log.any(|line| line.unwrap().contains("listening")));
        Host { disk, port, _server: server }
    }

    fn list_at(&self, start: &str, path: &str) -> String {
        format!("list = '{start}127.0.0.1:{}{path}'", self.port)
    }

    fn fingerprint(&self, key: &str) -> String {
        run(&self.disk, &format!("ssh-keygen -l -f {key}.pub")).split(' ').nth(1).unwrap().to_owned()
    }

    fn refuses_wrong_password(&self, shop: &Shop) {
        let output = shop.command("fetch").env("SKUMATCH_PASSWORD_ACME", "wrong").output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(&format!("{} refuses the login", self.port)), "{message}");
    }

    fn gives_the_newest_file_once(&self, shop: &Shop) {
        assert_eq!(shop.costs_after_run(0), "7 7 7");
        assert!(shop.with_secrets(0, "fetch").contains("nothing is new"));
        self.disk.write("files/out/prices-0.csv", list(8));
        assert_eq!(shop.costs_after_run(0), "8 8 8");
    }
}

#[test]
#[ignore = "needs OpenSSH"]
fn sftp_asks_for_a_known_host_key_and_then_takes_a_password() {
    let host = Host::openssh();
    let list = host.list_at("sftp://buyer@", "/~/out/prices-?.csv");
    let shop = Shop::buying(&list);
    shop.fails_with("fetch", &format!("write host_key = \"{}\"", host.fingerprint("host")));
    shop.set_acme(&format!("{list}\nhost_key = '{}'", host.fingerprint("plain")));
    shop.fails_with("fetch", "not the one that is known");
    shop.set_acme(&format!("{list}\nhost_key = '{}'", host.fingerprint("host")));
    host.refuses_wrong_password(&shop);
    host.gives_the_newest_file_once(&shop);
}

#[test]
#[ignore = "needs OpenSSH"]
fn sftp_takes_a_key_and_the_users_known_hosts() {
    let host = Host::openssh();
    for (key, file, cost) in [("plain", "z.csv", "9 9 9"), ("locked", "prices-a.csv", "5 5 5")] {
        let list = host.list_at("sftp://buyer@", &host.disk.path(&format!("files/out/{file}")).display().to_string());
        let shop = Shop::buying(&format!("{list}\nkey_file = '~/.ssh/key'"));
        shop.write(".ssh/known_hosts", format!("[127.0.0.1]:{} {}", host.port, host.disk.read("host.pub")));
        shop.fails_with("fetch", "Check key_file");
        assert_eq!(shop.write(".ssh/key", host.disk.read(key)).costs_after_run(0), cost);
        std::fs::remove_file(host.disk.path(&format!("files/out/{file}"))).unwrap();
        shop.fails_with("run", "No such file");
    }
}

#[test]
#[ignore = "needs pyftpdlib"]
fn ftp_gives_the_newest_file_of_a_pattern() {
    let host = Host::python("ftp");
    let shop = Shop::buying(&host.list_at("ftp://buyer@", "/out/prices-*.csv"));
    host.refuses_wrong_password(&shop);
    host.gives_the_newest_file_once(&shop);
    assert_eq!(Shop::buying(&host.list_at("ftp://", "/z.csv")).costs_after_run(0), "9 9 9");
    Shop::buying(&host.list_at("ftp://", "/y.csv")).fails_with("fetch", "550");
    Shop::buying(&host.list_at("ftp://", "/y*.csv")).fails_with("fetch", "no file named");
    Shop::buying(&host.list_at("ftps://buyer@", "/out/z.csv")).fails_with("fetch", "AUTH");
}

#[test]
#[ignore = "needs pyftpdlib"]
fn ftp_gives_every_new_file_of_changes() {
    let host = Host::python("ftp");
    let shop = Shop::buying(&(host.list_at("ftp://", "/prices-*.csv") + "\npartial = true"));
    assert_eq!(shop.costs_after_run(0), "7 7 7");
    host.disk.write("files/out/prices-d.csv", list_of(0..1, 8)).set_age("files/out/prices-d.csv", 1);
    host.disk.write("files/out/prices-e.csv", list_of(2..3, 6));
    assert_eq!(shop.with_secrets(0, "fetch").lines().count(), 2);
    assert_eq!(shop.costs_after_run(0), "8 7 6");
}

#[test]
#[ignore = "needs pyftpdlib"]
fn tls_needs_a_certificate_that_the_system_trusts() {
    for (kind, path) in [("ftps", "/out/prices-*.csv"), ("https", "/out/Prices-B.csv")] {
        let host = Host::python(kind);
        let shop = Shop::buying(&host.list_at(&format!("{kind}://buyer@"), path));
        shop.fails_with("fetch", "could not prove who it is");
        assert_eq!(shop.write("trusted.pem", host.disk.read("cert.pem")).costs_after_run(0), "7 7 7");
    }
}
