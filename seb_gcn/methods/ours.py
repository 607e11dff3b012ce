"""SEB-GCN as one of the methods."""

from seb_gcn.model.network import Network
from seb_gcn.training.blend import add_lexicon, weigh_lexicon
from seb_gcn.training.course import Course
from seb_gcn.training.fit import fit, new_network
from seb_gcn.training.plan import plan

load = Network.load


def train(course: Course) -> Network:
    encoder = course.encoder()
    training = plan(len(course.train), course.options, encoder.large)
    network = new_network(encoder, course.train, course.classes, training).to(course.device)
    if course.settings["lexicon"]:
        add_lexicon(network, course.train, training, course.tick)
    with course.watching(network) as (checkpoint, watch):
        fit(network, course.train, training, checkpoint, watch)
    weigh_lexicon(network, course.dev, course.on)
    return network
