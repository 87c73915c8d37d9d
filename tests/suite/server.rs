//! A web server on loopback that answers as a test says, and keeps what it was asked.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

#[derive(Clone, Debug)]
pub struct Request {
    /// With the query.
    pub path: String,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    length: usize,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Reply {
        let body = body.into();
        Reply { status, headers: String::new(), length: body.len(), body }
    }

    pub fn with(self, header: &str, value: &str) -> Reply {
        Reply { headers: format!("{}{header}: {value}\r\n", self.headers), ..self }
    }

    /// Promises so many bytes, whatever it sends.
    pub fn promising(self, length: usize) -> Reply {
        Reply { length, ..self }
    }
}

type Respond = Box<dyn FnMut(&Request) -> Reply + Send>;

pub struct Server {
    pub url: String,
    state: Arc<Mutex<(Respond, Vec<Request>)>>,
}

impl Server {
    pub fn new(respond: impl FnMut(&Request) -> Reply + Send + 'static) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new((Box::new(respond) as Respond, Vec::new())));
        let shared = state.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(serve(stream, &shared))));
        Server { url, state }
    }

    pub fn always(reply: Reply) -> Server {
        Server::new(move |_| reply.clone())
    }

    pub fn respond(&self, respond: impl FnMut(&Request) -> Reply + Send + 'static) {
        self.state.lock().unwrap().0 = Box::new(respond);
    }

    pub fn reply(&self, reply: Reply) {
        self.respond(move |_| reply.clone());
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.lock().unwrap().1)
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<(Respond, Vec<Request>)>) -> io::Result<()> {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().to_owned();
    let headers = head.iter().filter_map(|line| line.split_once(": "));
    let headers: BTreeMap<_, _> = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut body = String::new();
    reader.take(headers.get("content-length").map_or(0, |length| length.parse().unwrap())).read_to_string(&mut body)?;
    let (request, (respond, requests)) = (Request { path, headers, body }, &mut *state.lock().unwrap());
    let Reply { status, headers, body, length } = respond(&request);
    requests.push(request);
    write!(stream, "HTTP/1.1 {status} X\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n")?;
    stream.write_all(&body)
}
